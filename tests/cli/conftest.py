from tests.support.web import site, workspace

__all__ = ["site", "workspace"]
