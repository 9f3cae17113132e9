import asyncio
import errno
import socket

import pytest

from examsmith.web.event_loop import new_event_loop, next_that_stays, report_unless_client_left
from tests.support.windows import windows_only


def name_deleted():
    error = OSError(errno.EINVAL, "The specified network name is no longer available")
    error.winerror = 64
    return error


def accepted_after(*errors):
    waiting = list(errors)

    async def accept():
        if waiting:
            raise waiting.pop()
        return "a student"

    return asyncio.run(next_that_stays(accept))


def test_clients_that_leave_before_they_are_accepted_are_passed_over():
    assert accepted_after(name_deleted(), ConnectionResetError()) == "a student"


def test_a_closed_listener_is_not_asked_for_ever():
    with pytest.raises(OSError, match="closed"):
        accepted_after(OSError(errno.EBADF, "closed"))


def test_only_other_errors_are_logged(caplog):
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        for error in (name_deleted(), ValueError()):
            report_unless_client_left(runner.get_loop(), {"message": type(error).__name__, "exception": error})
    assert caplog.messages == ["ValueError"]


@windows_only
def test_the_server_goes_on_listening_after_a_failed_accept(monkeypatch):
    real, errors = asyncio.IocpProactor.accept, [name_deleted()]

    def accept(proactor, listener):
        if not errors:
            return real(proactor, listener)
        failed = asyncio.get_running_loop().create_future()
        failed.set_exception(errors.pop())
        return failed

    async def greeting():
        with socket.create_server(("127.0.0.1", 0)) as listener:
            server = await asyncio.start_server(lambda _in, out: (out.write(b"hello"), out.close()), sock=listener)
            async with server, asyncio.timeout(60):
                reader, writer = await asyncio.open_connection(*listener.getsockname())
                said = await reader.read()
                writer.close()
                return said

    monkeypatch.setattr(asyncio.IocpProactor, "accept", accept)
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        assert runner.run(greeting()) == b"hello"
