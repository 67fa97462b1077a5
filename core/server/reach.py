from core.server.addresses import serves_team

__all__ = ["serves_team"]
