"""The MCP server, on standard input and output. It has tools, and neither resources nor prompts."""

from __future__ import annotations

import base64
import inspect
import signal
from collections.abc import Callable
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

import wmbench
from wmbench.closed_loop.agents.agent_run import AgentRun
from wmbench.closed_loop.agents.tools import INSTRUCTIONS, list_tools
from wmbench.inputs.video.encode import encode_png
from wmbench.scoring.results.run_folder import Run


def make_server(run: AgentRun) -> Server:
    """Offer a run's tools. Calls are answered one at a time, on the thread that has the GL context."""

    async def on_list_tools(*_: Any) -> types.ListToolsResult:
        tools = [
            types.Tool(name=name, description=inspect.getdoc(tool), input_schema=tool.model_json_schema())
            for name, tool in list_tools(run.config.coach).items()
        ]
        return types.ListToolsResult(tools=tools)

    async def on_call_tool(_: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        reply = run.call(call.name, call.arguments or {})
        content: list[Any] = [types.TextContent(type="text", text=reply.text)]
        if reply.picture is not None:
            data = base64.b64encode(encode_png(reply.picture)).decode()
            content.append(types.ImageContent(type="image", data=data, mime_type="image/png"))
        return types.CallToolResult(content=content, is_error=reply.refused)

    handlers: dict[str, Any] = {"on_list_tools": on_list_tools, "on_call_tool": on_call_tool}
    return Server("wmbench", version=wmbench.__version__, instructions=INSTRUCTIONS, **handlers)


def serve(run: AgentRun, on_end: Callable[[Run], None]) -> None:
    """Serve one client. When it leaves, or a signal comes, commit the run and give it to `on_end`."""
    anyio.run(_serve, run, on_end)


async def _serve(run: AgentRun, on_end: Callable[[Run], None]) -> None:
    async def end_on_signal() -> None:
        number = await anext(signals)
        on_end(run.finish())
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)  # nothing else ends the thread that waits for input

    # Clients follow their leaving with SIGTERM. Taken in the loop, it interrupts neither a call nor the commit.
    with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(end_on_signal)
            try:
                async with stdio_server() as (incoming, outgoing):
                    server = make_server(run)
                    await server.run(incoming, outgoing, server.create_initialization_options())
            except* (BrokenPipeError, anyio.BrokenResourceError):
                pass  # the client left before it had its answer
            tasks.cancel_scope.cancel()
        on_end(run.finish())
