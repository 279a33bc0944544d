# The patterns that lessons are grouped into. Keys are stored in lessons: add, but never rename.
runtime-resolution: {en: Program not found or wrong one chosen, zh: 找不到程序或选错了程序}
missing-dependency: {en: Missing dependency, zh: 缺少依赖}
version-mismatch: {en: Incompatible versions, zh: 版本不兼容}
package-management: {en: Package manager's rules, zh: 包管理器的限制}
wrong-directory: {en: Wrong working folder, zh: 工作目录不对}
missing-configuration: {en: Missing configuration, zh: 缺少配置}
build-setup: {en: Build set-up, zh: 构建配置}
project-convention: {en: Project convention, zh: 项目约定}
command-usage: {en: Wrong options or arguments, zh: 选项或参数用法错误}
command-execution: {en: Command failed, zh: 命令执行失败}
shell-dialect: {en: Shell syntax and quoting, zh: Shell 语法与引号}
interactive-prompt: {en: Needs a terminal or display, zh: 需要终端或图形界面}
time-limit: {en: Time limit, zh: 超出时限}
cjk-encoding: {en: Text encoding and locale, zh: 文本编码与区域设置}
line-endings: {en: Line endings, zh: 换行符}
path-length: {en: Path too long, zh: 路径过长}
permissions: {en: File permissions, zh: 文件权限}
sandbox-boundary: {en: Sandbox boundary, zh: 沙箱边界}
restricted-token: {en: Restricted process rights, zh: 进程权限受限}
network-credentials: {en: Network and credentials, zh: 网络与凭据}
service-unavailable: {en: Service not running, zh: 服务未启动}
resource-busy: {en: "Port, file or lock in use", zh: 端口、文件或锁被占用}
resource-limit: {en: "Memory, disk or other limit", zh: 内存、磁盘等资源不足}
missing-hardware: {en: Missing hardware, zh: 缺少硬件}
git-identity: {en: Git identity, zh: Git 身份}
git-workflow: {en: Git workflow, zh: Git 工作流程}
tool-contract: {en: Agent tool's rules, zh: 智能体工具的使用规则}
unknown: {en: Other, zh: 其他}
