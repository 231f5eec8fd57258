"""Agents that work a robot through tools: the tools, a coach, and the MCP server."""
