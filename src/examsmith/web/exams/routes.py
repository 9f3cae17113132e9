"""The feature's routes, together."""

from fastapi import APIRouter

from examsmith.web.exams import downloads, listing, questions, review, shortfall

router = APIRouter()
for module in (listing, review, questions, shortfall, downloads):
    router.include_router(module.router)
