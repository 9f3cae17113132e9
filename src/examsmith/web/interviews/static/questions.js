// A link's questions are changed in place. The form for a new one is emptied once the server has it.

import "../publishing/refreshing.js";

document.getElementById("adding").addEventListener("sent", ({ target }) => target.reset());
