# Syntax and habits of bash, dash and zsh.

- id: bashism-in-sh
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 3
  needles:
    - "source: not found"
    - "[[: not found"
    - pipefail
    - bad substitution
    - unexpected
    - "pushd: not found"
    - "declare: not found"
    - "shopt: not found"
    - bad fd number
  pattern: '^\S{1,200}: \d+: (?:(?:source|\[\[|pushd|declare|shopt): not found|set: Illegal option -o pipefail|Bad substitution|Syntax error: (?:"\(" unexpected|redirection unexpected|Bad fd number))'
  title: {en: "`sh` is not bash here", zh: 这里的 `sh` 不是 bash}
  advice:
    en: Run the script with `bash`, or keep to POSIX syntax (`.` for `source`).
    zh: 用 `bash` 运行脚本，或只用 POSIX 语法（用 `.` 代替 `source`）。
  tell: advice
  examples:
    match:
      - {command: sh setup.sh, output: "setup.sh: 1: source: not found", exit_code: 127}
      - {command: sh ci.sh, output: "ci.sh: 2: set: Illegal option -o pipefail", exit_code: 2}
    no_match:
      - {command: bash ci.sh, output: "ci.sh: line 2: ${a b}: bad substitution", exit_code: 1}

- id: old-bash
  class: shell
  root_cause: version-mismatch
  severity: 2
  environmental: true
  priority: 3
  needles: ["declare: -", "mapfile:", "readarray:", globstar]
  pattern: ': (?:declare: -[Ang]: invalid option|(?:mapfile|readarray): command not found|shopt: globstar: invalid shell option)'
  title: {en: This bash is older than version 4, zh: 这里的 bash 低于 4.0 版}
  advice:
    en: Avoid associative arrays, `mapfile` and `globstar`, or run a newer bash.
    zh: 不要用关联数组、`mapfile` 和 `globstar`，或改用较新的 bash。
  tell: advice
  examples:
    match:
      - {command: ./ci.sh, output: "./ci.sh: line 4: declare: -A: invalid option", exit_code: 2}
    no_match:
      - {command: bash -c 'declare -z', output: "bash: line 1: declare: -z: invalid option", exit_code: 2}

- id: crlf-script
  class: shell
  root_cause: line-endings
  severity: 2
  priority: 4
  needles: [\r', \r’, "^m: bad interpreter"]
  pattern: |-
    \$'[^']{0,80}\\r'(?:: command not found|: 未找到命令|')|env: ['‘]\w+\\r['’]: |\^M: bad interpreter
  title: {en: A script has Windows line endings, zh: 脚本使用了 Windows 换行符}
  advice:
    en: Convert it to LF (`tr -d '\r'`), and set `eol=lf` for it in .gitattributes.
    zh: 把它转为 LF（`tr -d '\r'`），并在 .gitattributes 中为它设置 `eol=lf`。
  tell: advice
  tell_after: 2
  repair:
    where: repository
    change:
      en: "Add `*.sh text eol=lf` to .gitattributes, and convert the scripts to LF line ends."
      zh: "在 .gitattributes 中加入 `*.sh text eol=lf`，并把脚本转换为 LF 换行。"
    verify:
      en: "`git ls-files --eol` shows `w/lf` for the scripts, also in a new clone."
      zh: "`git ls-files --eol` 对这些脚本显示 `w/lf`，在新的克隆中也是如此。"
  examples:
    match:
      - {command: bash b.sh, output: 'b.sh: line 3: $''ls\r'': command not found', exit_code: 127}
      - {command: ./c.sh, output: '/usr/bin/env: ‘bash\r’: No such file or directory', exit_code: 127}
    no_match:
      - {command: pytest, output: E   assert 'a\r' == 'a', exit_code: 1}

- id: zsh-unmatched-glob
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 1
  needles: ["no matches found:", "bad pattern:"]
  pattern: '^(?:zsh|\(eval\)):(?:\d+:)? (?:no matches found|bad pattern): (?:-|\S{0,200}[\[?]|\*)'
  title:
    en: zsh stops at an unquoted `*`, `?` or `[` that matches no file
    zh: 未加引号的 `*`、`?` 或 `[` 匹配不到文件时 zsh 会中止命令
  advice:
    en: Quote globs and URLs meant for the program (`--include='*.py'`); use `find` for files that may not exist.
    zh: 给要传给程序的通配符和 URL 加上引号（`--include='*.py'`）；可能不存在的文件用 `find` 查找。
  remedies: [quoting]
  tell: advice
  repair: &zsh-unmatched-glob
    where: machine
    change:
      en: "Add `setopt no_nomatch` to `~/.zshenv`. zsh then hands a pattern that matches no file to the program, as bash does."
      zh: "在 `~/.zshenv` 中加入 `setopt no_nomatch`。这样 zsh 会像 bash 一样，把没有匹配到文件的模式原样交给程序。"
    verify:
      en: "In a new session, `echo no-such-*.file` prints the pattern and no error."
      zh: "在新会话中，`echo no-such-*.file` 输出该模式本身，且没有报错。"
  examples:
    match:
      - {command: "pip install pkg[dev]", output: "zsh:1: no matches found: pkg[dev]", exit_code: 1}
      - {command: grep -r x --include=*.py ., output: "zsh:1: no matches found: --include=*.py", exit_code: 1}
    no_match:
      - {command: ls docs/*.rst, output: "zsh:1: no matches found: docs/*.rst", exit_code: 1}

- id: zsh-reserved-variable
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  needles: [read-only variable]
  pattern: '^(?:zsh|\(eval\)):(?:\d+:)? read-only variable: (?P<key>\w+)'
  title: {en: "`{key}` is read-only in zsh", zh: "`{key}` 在 zsh 中是只读变量"}
  advice: {en: Give the variable another name., zh: 给变量换个名字。}
  tell: advice
  examples:
    match:
      - {command: "status=$?", output: "zsh:1: read-only variable: status", exit_code: 1, key: status}
    no_match:
      - {command: node a.js, output: "cannot assign to a read-only variable: x", exit_code: 1}

- id: zsh-path-variable
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 4
  needles: ["command not found: "]
  pattern: '^(?:zsh|\(eval\)):(?:\d+:)? command not found: '
  command: '(?-i:\b(?:for|read(?: -r)?) path\b|(?:^|[;&] ?)path=)'
  title: {en: "In zsh, a variable named `path` overwrites PATH", zh: 在 zsh 中，名为 `path` 的变量会覆盖 PATH}
  advice: {en: Give the variable another name., zh: 给变量换一个名字。}
  tell: advice
  examples:
    match:
      - {command: "for path in a b; do wc $path; done", output: "zsh:1: command not found: wc", exit_code: 127}
    no_match:
      - {command: "PATH=/opt/bin cat a", output: "zsh:1: command not found: cat", exit_code: 127}

- id: zsh-equals-word
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  needles: [= not found]
  pattern: '^(?:zsh|\(eval\)):(?:\d+:)? =+ not found'
  title: {en: zsh expands a word that starts with `=`, zh: zsh 会展开以 `=` 开头的词}
  advice:
    en: Quote it (`echo '==='`), and compare with a single `=` inside `[ ]`.
    zh: 给它加引号（`echo '==='`），在 `[ ]` 中用单个 `=` 比较。
  tell: advice
  repair:
    where: machine
    change:
      en: "Add `setopt no_equals` to `~/.zshenv`. zsh then leaves a word that starts with `=` alone, as bash does."
      zh: "在 `~/.zshenv` 中加入 `setopt no_equals`。这样 zsh 会像 bash 一样，不再展开以 `=` 开头的词。"
    verify:
      en: "In a new session, `echo ===` prints the signs and no error."
      zh: "在新会话中，`echo ===` 输出这些符号，且没有报错。"
  examples:
    match:
      - {command: echo ===, output: "zsh:1: == not found", exit_code: 1}
    no_match:
      - {command: ./find, output: key = not found, exit_code: 1}

- id: shell-quoting
  verdict: suspect
  class: shell
  root_cause: shell-dialect
  severity: 1
  priority: -2
  needles:
    - unexpected eof while
    - syntax error near unexpected
    - unterminated quoted
    - ": unmatched"
    - parse error near
    - 未预期的
  pattern: '^\S{1,200}: (?:-c|eval): (?:line|行) \d+: (?:unexpected EOF while looking|syntax error near unexpected token|.{0,40}未预期的)|^(?:/bin/)?sh: \d+: Syntax error: Unterminated quoted|^(?:zsh|\(eval\)):(?:\d+:)? (?:unmatched|parse error near)'
  title:
    en: Nested quotes or brackets can break an inline command
    zh: 嵌套的引号或括号可能使内联命令无法解析
  advice:
    en: Quote paths with brackets, and pass long text in a file or a quoted heredoc (`<<'EOF'`).
    zh: 给带括号的路径加引号；长文本用文件或带引号的 heredoc（`<<'EOF'`）传入。
  examples:
    match:
      - command: git commit -m 'Don't cache'
        output: "bash: -c: line 1: unexpected EOF while looking for matching `''"
        exit_code: 2
    no_match:
      - command: bash new.sh
        output: "new.sh: line 9: syntax error near unexpected token `fi'"
        exit_code: 2

- id: backticks-run
  class: shell
  root_cause: shell-dialect
  severity: 2
  priority: 5
  needles: [not found, no such file, permission denied, is a directory, 未找到命令]
  pattern: |-
    ^(?:zsh|\(eval\)):(?:\d+:)? (?:command not found|no such file or directory|permission denied): (?P<word>\S{1,200})|^\S{0,200}sh: (?:(?:line|行) )?\d+: (?P<word2>\S{1,200})[:：] ?(?:(?:command )?not found|No such file|Permission denied|Is a directory|未找到命令)
  command: '(?:"|<<-? ?\w)[\s\S]{0,6000}?(?<!\\)`{word}'
  title: &backticks
    en: The shell runs text in backticks as a command, even inside double quotes
    zh: 即使在双引号内，shell 也会把反引号中的文字当作命令运行
  advice: &quote-backticks
    en: Put text that holds backticks in single quotes, a file, or a quoted heredoc (`<<'EOF'`).
    zh: 把含有反引号的文字放进单引号、文件或带引号的 heredoc（`<<'EOF'`）。
  remedies: [quoting]
  tell: advice
  examples:
    match:
      - {command: 'gh pr comment 4 --body "Moved `total` out"', output: "zsh:1: command not found: total", exit_code: 0}
      - {command: 'git commit -m "Split `src/a.py`"', output: "bash: line 1: src/a.py: Permission denied", exit_code: 0}
    no_match:
      - {command: 'total --title "Moved `date` out"', output: "zsh:1: command not found: total", exit_code: 127}

- id: backtick-unmatched
  class: shell
  root_cause: shell-dialect
  severity: 2
  group: backticks-run
  needles: [": unmatched", unexpected eof while]
  pattern: '^(?:zsh|\(eval\)):(?:\d+:)? unmatched ["`]|unexpected EOF while looking for matching ``'
  command: '\A(?![\s\S]*<<)[^`]{0,6000}"[^"`]{0,2000}(?<!\\)`'
  title: *backticks
  advice: *quote-backticks
  remedies: [quoting]
  tell: advice
  examples:
    match:
      - {command: 'grep -l "```" docs/a.md', output: 'zsh:1: unmatched "', exit_code: 1}
    no_match:
      - {command: 'grep -l "total docs/a.md', output: 'zsh:1: unmatched "', exit_code: 1}

- id: history-expansion
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  needles: [event not found]
  pattern: '^\S{1,200}: !.{0,100}: event not found|^zsh: event not found'
  title:
    en: "`!` inside double quotes triggers history expansion"
    zh: 双引号中的 `!` 会触发历史展开
  advice:
    en: Use single quotes, or run `set +H` first.
    zh: 改用单引号，或先执行 `set +H`。
  tell: advice
  examples:
    match:
      - {command: echo "done!now", output: "bash: !now: event not found", exit_code: 1}
    no_match:
      - {command: ./calendar, output: "error: event not found", exit_code: 1}

- id: exclamation-mark-escaped
  verdict: suspect
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 1
  needles: [syntax error, syntaxerror]
  pattern: 'syntax ?error'
  also: '\\!'
  command: '\A(?![\s\S]*\\!)[^!]*!'
  title: {en: 'The shell tool here can turn a `!` in a command into `\!`', zh: '这里的 shell 工具可能把命令中的 `!` 变成 `\!`'}
  advice: {en: "Write code that holds `!` to a file with the edit tool, and run that.", zh: 把含有 `!` 的代码用编辑工具写入文件再运行。}
  tell: advice
  tell_after: 2
  examples:
    match:
      - {command: "jq 'select(.a != 1)' a.json", output: "jq: error: syntax error, unexpected INVALID_CHARACTER at <top-level>, line 1:\nselect(.a \\!= 1)", exit_code: 3}
    no_match:
      - {command: "jq 'select(.a != )' a.json", output: "jq: error: syntax error, unexpected ')' at <top-level>, line 1:\nselect(.a != )", exit_code: 3}

- id: argument-list-too-long
  class: shell
  root_cause: resource-limit
  severity: 2
  needles: [argument list too long, the command line is too long, 命令行太长, 参数列表过长]
  pattern: ': (?:Argument list too long|参数列表过长)|\[Errno 7\] Argument list too long|^The command line is too long|^命令行太长'
  title: {en: The command line is too long, zh: 命令行过长}
  advice:
    en: Pass the names through `xargs` or `find -exec`, and long text through a file.
    zh: 通过 `xargs` 或 `find -exec` 传递文件名，长文本通过文件传入。
  examples:
    match:
      - {command: wc -l data/*, output: "bash: line 1: /usr/bin/wc: Argument list too long", exit_code: 126}
    no_match:
      - {command: pylint a.py, output: R0913 argument list too long for this function, exit_code: 8}

- id: needs-terminal
  class: shell
  root_cause: interactive-prompt
  severity: 2
  priority: 1
  key: program
  needles:
    - not a tty
    - not a terminal
    - eof when reading a line
    - /dev/tty
    - raw mode is not supported
    - noninteractive mode
    - error opening terminal
    - inappropriate ioctl
    - non-interactive
    - no_tty
  pattern: |-
    the input device is not a TTY|^(?:\w+: )?(?:error: )?(?:stdin|standard input|input) is not a (?:tty|terminal)\W{0,2}$|EOFError: EOF when reading a line|(?:open|cannot open) '?/dev/tty'?: no such device|Raw mode is not supported|PowerShell is in NonInteractive mode|^Error opening terminal|^termios\.error: \(25|^Error: .{0,80}environment is non-interactive|ERR_PNPM_ABORTED_\w+_NO_TTY
  title:
    en: "`{key}` can ask for a terminal, and there is none"
    zh: "`{key}` 可能需要终端，而这里没有"
  advice:
    en: Look in its `--help` for a way to run without prompts or a terminal.
    zh: 在它的 `--help` 中查找无需提示或终端的运行方式。
  remedies: ['option --yes|-y$|--no-input|-T$', variable CI=]
  tell: advice
  tell_after: 2
  examples:
    match:
      - {command: docker exec -it db psql, output: the input device is not a TTY, exit_code: 1}
      - command: python3 setup_db.py
        output: "Overwrite? Traceback (most recent call last):\nEOFError: EOF when reading a line"
        exit_code: 1
    no_match:
      - command: ssh host ls
        output: Pseudo-terminal will not be allocated because stdin is not a terminal.
        exit_code: 0

- id: no-display
  class: runtime
  root_cause: interactive-prompt
  severity: 2
  environmental: true
  priority: 1
  needles: [display, qt platform plugin, headlessexception]
  pattern: |-
    no display name and no \$DISPLAY|(?:cannot|can't|could not|couldn't|unable to) (?:open|connect to) (?:X )?display|Missing X server or \$DISPLAY|no Qt platform plugin could be initialized|java\.awt\.HeadlessException
  title: {en: There is no display for a window, zh: 没有可用的图形显示}
  advice:
    en: Run headless (`MPLBACKEND=Agg`, `QT_QPA_PLATFORM=offscreen`, `--headless`) or under `xvfb-run`.
    zh: 以无界面方式运行（`MPLBACKEND=Agg`、`QT_QPA_PLATFORM=offscreen`、`--headless`），或使用 `xvfb-run`。
  remedies: [launcher, variable MPLBACKEND|QT_QPA_PLATFORM, option --headless]
  tell: advice
  examples:
    match:
      - command: python3 plot.py
        output: "_tkinter.TclError: no display name and no $DISPLAY environment variable"
        exit_code: 1
    no_match:
      - {command: npm test, output: "Error: cannot read property display of null", exit_code: 1}

- id: parentheses-in-path
  class: shell
  root_cause: shell-dialect
  severity: 2
  priority: 4
  needles: [cmdlet, 'objectnotfound: (', unexpected token `(', no matches found, 未预期的]
  pattern: |-
    ^\S{1,60} ?: .{0,120}cmdlet|ObjectNotFound: \([\w-]{1,60}:String\) \[\]|syntax error near unexpected token `\('|no matches found: \S{0,200}/\(|未预期的.{0,8}\(
  command: |-
    \s[\w.:\\/-]{1,200}[\\/]\([\w-]{1,60}\)[\\/]
  title:
    en: The shell takes `(...)` in an unquoted path for syntax
    zh: shell 会把未加引号的路径中的 `(...)` 当作语法
  advice:
    en: Put the path in single quotes.
    zh: 给路径加上单引号。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: git add app/(shop)/cart.tsx
        output: 'shop : The term ''shop'' is not recognized as the name of a cmdlet, function, script file, or operable program.'
        exit_code: 1
      - command: cat app/(shop)/cart.tsx
        output: 'bash: -c: line 1: syntax error near unexpected token `('''
        exit_code: 2
    no_match:
      - tool: pwsh
        command: sed -n 1p 'app/(shop)/cart.tsx'
        output: 'sed: The term ''sed'' is not recognized as a name of a cmdlet'
        exit_code: 1

- id: zsh-empty-glob
  verdict: suspect
  class: shell
  root_cause: shell-dialect
  severity: 1
  environmental: true
  needles: ["no matches found:"]
  pattern: '^(?:zsh|\(eval\)):(?:\d+:)? no matches found: '
  group: zsh-unmatched-glob
  title:
    en: zsh stops at an unquoted `*`, `?` or `[` that matches no file
    zh: 未加引号的 `*`、`?` 或 `[` 匹配不到文件时 zsh 会中止命令
  advice:
    en: Quote globs and URLs meant for the program (`--include='*.py'`); use `find` for files that may not exist.
    zh: 给要传给程序的通配符和 URL 加上引号（`--include='*.py'`）；可能不存在的文件用 `find` 查找。
  tell: advice
  tell_after: 2
  repair: *zsh-unmatched-glob
  examples:
    match:
      - {command: ls docs/*.rst, output: "zsh:1: no matches found: docs/*.rst", exit_code: 1}
    no_match:
      - {command: ./find-user bob, output: "no matches found: bob", exit_code: 1}
