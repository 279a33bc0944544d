from tests.support.command_line import pitfall  # noqa: F401
