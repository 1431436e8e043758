"""`tsqa mcp`"""

from app.cli.serve import Sources


def mcp(sources: Sources = None) -> None:
    """Serve an agent over stdio, by the Model Context Protocol."""
    import asyncio

    from mcp.server.stdio import stdio_server

    from app.api.answerer import Answerer
    from app.api.live import LiveModel
    from app.api.logs import configure_logs
    from app.api.tools import tool_server
    from app.cli.demo import to_serve
    from app.settings import Settings

    settings = Settings()
    configure_logs(settings.log_level)
    # The demo goes untrained, since a client gives up on a slow start.
    served = to_serve(sources or [], settings, trained=False)
    server = tool_server(Answerer(LiveModel(served, settings), settings), settings)

    async def serve() -> None:
        async with stdio_server() as (calls, replies):
            await server.run(calls, replies, server.create_initialization_options())

    asyncio.run(serve())
