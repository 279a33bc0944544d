# PowerShell 5.1 and 7. Error ids are matched too, as they are never translated.

- id: powershell-command-not-found
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 1
  group: missing
  needles: [cmdlet, commandnotfoundexception, 'objectnotfound: (', コマンドレット, командлет]
  pattern: |-
    ^(?P<key>[\w+-][\w.+-]{0,60}?)(?:\.exe)? ?: .{0,24}['"“«「] ?(?P=key)(?:\.exe)? ?['"”»」].{0,60}(?:cmdlet|コマンドレット|командлет)|^\s{1,8}\| (?:The term|术语) '(?P<key2>[\w+-][\w.+-]{0,60}?)(?:\.exe)?' (?:is not recognized|不会被识别)|ObjectNotFound: \((?P<key3>[\w+-][\w.+-]{0,60}?)(?:\.exe)?:String\) \[\]
  title:
    en: PowerShell has no command `{key}`
    zh: PowerShell 中没有 `{key}` 命令
  advice:
    en: Use the matching cmdlet (`Select-String`, `Select-Object -First`, `Get-Command`), or the program's full path.
    zh: 改用对应的 cmdlet（`Select-String`、`Select-Object -First`、`Get-Command`），或写出程序的完整路径。
  remedies: [launcher, program, install, activate, variable PATH=]
  tell: title
  examples:
    match:
      - tool: pwsh
        command: git log | head -5
        output: "head: The term 'head' is not recognized as a name of a cmdlet, function, script file, or executable program."
        exit_code: 1
        key: head
      - tool: pwsh
        command: grep -r todo .
        output: "grep : 无法将“grep”项识别为 cmdlet、函数、脚本文件或可运行程序的名称。"
        exit_code: 1
        key: grep
      - tool: pwsh
        command: sed -n 1p a.txt
        output: "sed : Die Benennung \"sed\" wurde nicht als Name eines Cmdlet erkannt.\n    + CategoryInfo          : ObjectNotFound: (sed:String) [], CommandNotFoundException"
        exit_code: 1
        key: sed
      - tool: pwsh
        command: javap -v A
        output: 'javap: 术语 ''javap'' 不会被识别为 cmdlet、函数、脚本文件或可执行程序的名称。'
        exit_code: 1
        key: javap
      - tool: pwsh
        command: psql app
        output: 'psql : 用語 ''psql'' は、コマンドレット、関数、スクリプト ファイル、または操作可能なプログラムの名前として認識されません。'
        exit_code: 1
        key: psql
      - tool: pwsh
        command: nl -ba a.py
        output: "nl: \nLine |\n   2 |  nl -ba a.py\n     |  ~~\n     | The term 'nl' is not recognized as a name of a cmdlet, function, script file, or executable program."
        exit_code: 1
        key: nl
      - tool: pwsh
        command: rg total
        output: "rg : �޷�����rg����ʶ��Ϊ\n    + CategoryInfo          : ObjectNotFound: (rg:String) []，CommandNotFoundException"
        exit_code: 1
        key: rg
    no_match:
      - tool: pwsh
        command: python a.py
        output: "ValueError: the term 'net' is not recognized"
        exit_code: 1

- id: powershell-program-path-missing
  verdict: suspect
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  needles: [is not recognized, 识别为, 'objectnotfound: (', could not be loaded]
  pattern: |-
    ^\S{1,200} ?: (?:The term '|无法将“|术语 ')(?P<key>[^'”]{0,200}[\\/][^'”]{1,80})['”]|^\S{1,200} ?: The module '(?P<key2>\.?venv)' could not be loaded
  title:
    en: "`{key}` did not exist where it was tried"
    zh: 尝试运行时 `{key}` 并不存在
  advice:
    en: Check the working folder and where the project keeps its scripts and environment.
    zh: 检查工作目录，以及项目的脚本和环境所在的位置。
  remedies: [folder, launcher, program, build, generate, install]
  examples:
    match:
      - tool: pwsh
        command: .venv/bin/python a.py
        output: ".venv/bin/python: The term '.venv/bin/python' is not recognized as a name of a cmdlet, function, script file, or executable program."
        exit_code: 1
        key: .venv/bin/python
    no_match:
      - {tool: pwsh, command: python a.py, output: format 'a/b' is not recognized, exit_code: 1}

- id: powershell-variable-assignment
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 3
  needles: [cmdlet, コマンドレット, 'objectnotfound: (']
  pattern: |-
    ^(?:export|\w+=\S{0,200}) ?: .{0,300}(?:cmdlet|コマンドレット)|\| The term '(?:export'|\w+=)|ObjectNotFound: \((?:export:String|\w+=)
  title:
    en: PowerShell has no `export` or `NAME=value command`
    zh: PowerShell 不支持 `export` 和 `NAME=value 命令`
  advice:
    en: Write `$env:NAME = 'value'; command`.
    zh: 写成 `$env:NAME = 'value'; 命令`。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: export A=1
        output: "export: The term 'export' is not recognized as a name of a cmdlet, function, script file, or executable program."
        exit_code: 1
      - tool: pwsh
        command: CI=1 npm test
        output: "CI=1: The term 'CI=1' is not recognized as a name of a cmdlet, function, script file, or executable program."
        exit_code: 1
    no_match:
      - tool: pwsh
        command: exporter
        output: "exporter: The term 'exporter' is not recognized as a name of a cmdlet"
        exit_code: 1

- id: powershell-heredoc
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 5
  needles:
    - missing file specification
    - missingfilespecification
    - 缺少文件规范
    - reserved for future use
    - redirectionnotsupported
    - parsererror
  pattern: |-
    Missing ?file ?specification|缺少文件规范|operator is reserved for future use|RedirectionNotSupported|^ParserError:|: ParserError: 
  command: |-
    <<[-<]? ?['"]?[a-z_]
  title:
    en: PowerShell has no heredocs (`<<EOF`)
    zh: PowerShell 不支持 heredoc（`<<EOF`）
  advice:
    en: Pipe a here-string (`@'` ... `'@ | program`), or write the text to a file first.
    zh: 用管道传入 here-string（`@'` ... `'@ | 程序`），或先把文本写入文件。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: "python3 - <<'EOF'\nprint(1)\nEOF"
        output: "ParserError: \nLine |\n   1 |  python3 - <<'EOF'\n     |             ~\n     | Missing file specification after redirection operator."
        exit_code: 1
      - {tool: pwsh, command: "cat <<EOF\na\nEOF", output: "所在位置 行:1 字符: 6\n重定向运算符后面缺少文件规范。", exit_code: 1}
    no_match:
      - tool: pwsh
        command: git status 2>
        output: "ParserError: \n     | Missing file specification after redirection operator."
        exit_code: 1

- id: powershell-input-redirection
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 4
  needles: [reserved for future use, 为将来使用而保留, redirectionnotsupported]
  pattern: |-
    The '<' operator is reserved|“<”运算符是为将来使用而保留|: RedirectionNotSupported
  title: {en: PowerShell has no `<` redirection, zh: PowerShell 不支持 `<` 重定向}
  advice:
    en: "Pipe the file in: `Get-Content file | program`."
    zh: 用管道传入文件：`Get-Content 文件 | 程序`。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: sqlite3 a.db < s.sql
        output: "ParserError: \nLine |\n   1 |  sqlite3 a.db < s.sql\n     |               ~\n     | The '<' operator is reserved for future use."
        exit_code: 1
    no_match:
      - {tool: pwsh, command: node a.js, output: flag 4 is reserved for future use, exit_code: 1}

- id: powershell-chain-operator
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 4
  needles: [valid statement separator, 有效语句分隔符, invalidendofline]
  pattern: |-
    ^The token '(?:&&|\|\|)' is not a valid statement separator|^标记.(?:&&|\|\|).不是此版本|FullyQualifiedErrorId : InvalidEndOfLine
  title:
    en: Windows PowerShell 5.1 has no `&&` or `||`
    zh: Windows PowerShell 5.1 不支持 `&&` 和 `||`
  advice:
    en: Write `a; if ($?) { b }`, or make separate calls.
    zh: 写成 `a; if ($?) { b }`，或分成多次调用。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: cd web && npm test
        output: "At line:1 char:8\n+ cd web && npm test\n+        ~~\nThe token '&&' is not a valid statement separator in this version."
        exit_code: 1
      - tool: pwsh
        command: cd web && npm test
        output: "所在位置 行:1 字符: 8\n标记“&&”不是此版本中的有效语句分隔符。"
        exit_code: 1
    no_match:
      - {tool: pwsh, command: node parse.js, output: a comma is not a valid statement separator, exit_code: 1}

- id: powershell-unix-options
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 2
  needles:
    - parameter cannot be
    - parameter name
    - 找不到与参数名称
    - 位置形式参数
    - 无法处理参数
    - cannot bind parameter
    - missing an argument for parameter
    - parameterbinding
    - 找不到接受
  pattern: |-
    ^(?P<key>Get-ChildItem|Remove-Item|Copy-Item|Move-Item|Get-Content|Get-Process|New-Item|mkdir|Invoke-WebRequest|Sort-Object|Compare-Object|Get-Date|Stop-Process|Tee-Object|Set-Location) ?: (?:A (?:positional )?parameter cannot be found|Parameter cannot be processed|Cannot bind parameter 'Headers|Missing an argument for parameter|找不到与参数名称|找不到接受|无法处理参数)|InvalidArgument: \(:\) \[(?P<key2>Get-ChildItem|Remove-Item|Copy-Item|Move-Item|Get-Content|Get-Process|New-Item|mkdir|Invoke-WebRequest|Sort-Object|Compare-Object|Get-Date|Stop-Process|Tee-Object|Set-Location)\]\W{1,2}ParameterBinding
  command: |-
    (?:^|[;|&(]) *(?:ls|dir|rm|rmdir|del|cp|mv|cat|ps|mkdir|curl|wget|sort|diff|date|kill|tee|cd)\s
  title:
    en: "`{key}` and its Unix-like alias take no Unix options"
    zh: "`{key}` 及其类 Unix 别名不接受 Unix 选项"
  advice:
    en: Use the cmdlet's own parameters (`-Force`, `-Recurse`), commas between paths, and `curl.exe` for curl.
    zh: 使用 cmdlet 自己的参数（`-Force`、`-Recurse`），多个路径用逗号分隔，curl 写成 `curl.exe`。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: ls -la
        output: "Get-ChildItem: A parameter cannot be found that matches parameter name 'la'."
        exit_code: 1
        key: Get-ChildItem
      - tool: pwsh
        command: rm -rf out
        output: "Remove-Item : 找不到与参数名称“rf”匹配的参数。"
        exit_code: 1
        key: Remove-Item
      - tool: pwsh
        command: ls -la
        output: "Get-ChildItem : No se encuentra ningún parámetro que coincida con el nombre del parámetro 'la'.\n    + CategoryInfo          : InvalidArgument: (:) [Get-ChildItem], ParameterBindingException"
        exit_code: 1
        key: Get-ChildItem
    no_match:
      - tool: pwsh
        command: ./deploy.ps1 -Fast
        output: "deploy.ps1: A parameter cannot be found that matches parameter name 'Fast'."
        exit_code: 1
      - tool: pwsh
        command: Get-Content a.txt -Lines 3
        output: 'Get-Content: A parameter cannot be found that matches parameter name ''Lines''.'
        exit_code: 1

- id: powershell-bash-control-flow
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 3
  needles: [missing opening '(', missing '(' after, missingopenparenthesis, 缺少]
  pattern: |-
    Missing opening '\(' after keyword 'for'|Missing '\(' after 'if'|: MissingOpenParenthesis(?:AfterKeyword|InIfStatement)|^(?:关键字“for”|if 语句中的“if”)后面缺少
  title:
    en: PowerShell does not parse bash's `for` and `if`
    zh: PowerShell 无法解析 bash 的 `for` 和 `if`
  advice:
    en: Write `foreach ($x in ...) { }` and `if (Test-Path x) { }`.
    zh: 写成 `foreach ($x in ...) { }` 和 `if (Test-Path x) { }`。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: if [ -f a ]; then echo 1; fi
        output: "ParserError: \n     | Missing '(' after 'if' in if statement."
        exit_code: 1
    no_match:
      - tool: pwsh
        command: cl a.c
        output: "a.c(3): error C2143: syntax error: missing '(' after 'while'"
        exit_code: 2

- id: powershell-escaped-quote
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 2
  tools: [pwsh]
  needles:
    - syntaxerror
    - parsererror
    - missing the terminator
    - 缺少终止符
    - is not recognized
    - did not match any file
    - unexpected token
    - 'jq: error'
    - unrecognized token
    - regex parse error
    - positional parameter
    - os error 2
    - os error 3
    - os error 123
  pattern: |-
    ^SyntaxError: |^ParserError:|: ParserError: |missing the terminator|字符串缺少终止符|The term '[^']{0,200}\\[^']{0,200}' is not|^error: pathspec .{1,200} did not match|^jq: error: syntax|unrecognized token: "\\|regex parse error|A positional parameter cannot be found|^rg: .{0,200}\\.{0,200}\(os error
  command: '\\"'
  title:
    en: A backslash does not escape `"` in PowerShell
    zh: 在 PowerShell 中反斜杠不能转义 `"`
  advice:
    en: Use single quotes inside or outside, or put the code in a here-string or a file.
    zh: 内层或外层改用单引号，或把代码放进 here-string 或文件。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: python3 -c "print(\"a b\")"
        output: "  File \"<string>\", line 1\n    print(\\\n         ^\nSyntaxError: '(' was never closed"
        exit_code: 1
    no_match:
      - {tool: pwsh, command: python3 a.py, output: "SyntaxError: '(' was never closed", exit_code: 1}

- id: powershell-escaped-quote-unnamed-shell
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 2
  group: powershell-escaped-quote
  needles: [syntaxerror]
  pattern: '^SyntaxError: '
  # Some harnesses call every shell bash. Only PowerShell cuts inline code off at the backslash.
  also: '\S\\$'
  command: ' -[ce] "[^"]{0,2000}\\"'
  title:
    en: A backslash does not escape `"` in PowerShell
    zh: 在 PowerShell 中反斜杠不能转义 `"`
  advice:
    en: Use single quotes inside or outside, or put the code in a here-string or a file.
    zh: 内层或外层改用单引号，或把代码放进 here-string 或文件。
  tell: advice
  examples:
    match:
      - command: python3 -c "print(\"a b\")"
        output: "  File \"<string>\", line 1\n    print(\\\n         ^\nSyntaxError: '(' was never closed"
        exit_code: 1
    no_match:
      - command: python3 -c "print(\"a b\""
        output: "  File \"<string>\", line 1\n    print(\"a b\"\n         ^\nSyntaxError: '(' was never closed"
        exit_code: 1

- id: powershell-variable-colon
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 3
  needles: [variable reference is not valid, 变量引用无效, invalidvariablereferencewithdrive]
  pattern: |-
    Variable reference is not valid\. ':'|变量引用无效|: InvalidVariableReferenceWithDrive
  title:
    en: PowerShell reads `"$name:"` as a drive
    zh: PowerShell 会把 `"$name:"` 当作驱动器
  advice: {en: 'Write `"${name}:"`.', zh: '写成 `"${name}:"`。'}
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: 'echo "$p: a"'
        output: "ParserError: \n     | Variable reference is not valid. ':' was not followed by a valid"
        exit_code: 1
    no_match:
      - tool: pwsh
        command: node a.js
        output: "template: variable reference is not valid here"
        exit_code: 1

- id: powershell-reserved-variable
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 2
  needles: [cannot overwrite variable, 无法覆盖变量]
  pattern: '(?:Cannot overwrite variable|无法覆盖变量) (?P<key>home|pid|host|error|true|false|pshome)\b'
  title:
    en: "`${key}` is read-only in PowerShell"
    zh: "`${key}` 在 PowerShell 中是只读变量"
  advice:
    en: Give the variable another name; names ignore case.
    zh: 给变量换个名字；变量名不区分大小写。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: $pid=2
        output: "WriteError: Cannot overwrite variable PID because it is read-only or constant."
        exit_code: 1
        key: PID
    no_match:
      - tool: pwsh
        command: ./a.ps1
        output: "WriteError: Cannot overwrite variable limit because it is read-only or constant."
        exit_code: 1

- id: powershell-statement-piped
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 3
  needles: [empty pipe element, 不允许使用空管道元素, emptypipeelement]
  pattern: |-
    An empty pipe element is not allowed|不允许使用空管道元素|: EmptyPipeElement
  title:
    en: A `foreach` or `if` statement cannot be piped in PowerShell
    zh: PowerShell 的 `foreach` 或 `if` 语句不能直接接管道
  advice:
    en: Wrap it as `& { ... } | next`, or use `ForEach-Object`.
    zh: 写成 `& { ... } | 下一步`，或改用 `ForEach-Object`。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: foreach ($a in 1) { $a } | sort
        output: "ParserError: \n     | An empty pipe element is not allowed."
        exit_code: 1
    no_match:
      - {tool: pwsh, command: node a.js, output: skipping an empty pipe element, exit_code: 1}

- id: powershell-call-operator
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 3
  needles: [unexpected token, 意外的标记]
  pattern: 'Unexpected token .{1,200} in expression or statement|表达式或语句中包含意外的标记'
  command: |-
    (?:^|;) ?["'][^"'\n]{1,200}["'] [\w.-]
  title:
    en: PowerShell does not run a quoted path by itself
    zh: PowerShell 不会直接运行带引号的路径
  advice:
    en: 'Put the call operator first: `& "C:\path\tool.exe" args`.'
    zh: 在前面加调用运算符：`& "C:\path\tool.exe" 参数`。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: '"/usr/bin/python3" a.py'
        output: "ParserError: \n     | Unexpected token 'a.py' in expression or statement."
        exit_code: 1
    no_match:
      - tool: pwsh
        command: $a = 1 b
        output: "ParserError: \n     | Unexpected token 'b' in expression or statement."
        exit_code: 1

- id: powershell-at-brace
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 3
  needles: [hash literal, 哈希文本, missingequalsinhashliteral, '@''']
  pattern: |-
    Missing '=' operator after key in hash literal|哈希文本中的键后面缺少|: MissingEqualsInHashLiteral|^(?:fatal|error): .{0,40}'?\w{1,40}@'
  command: '\bgit\b[^\n]{0,200}@\{'
  title:
    en: PowerShell reads git's `@{...}` as a hash table
    zh: PowerShell 会把 git 的 `@{...}` 当作哈希表
  advice: {en: "Quote the revision: `'@{u}'`.", zh: "给版本表达式加引号：`'@{u}'`。"}
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: git rev-parse @{u}
        output: "ParserError: \n     | Missing '=' operator after key in hash literal."
        exit_code: 1
      - tool: pwsh
        command: git log -1 HEAD@{0}
        output: 'fatal: ambiguous argument ''HEAD@'': unknown revision or path not in the working tree.'
        exit_code: 1
    no_match:
      - tool: pwsh
        command: $a = @{u}
        output: "ParserError: \n     | Missing '=' operator after key in hash literal."
        exit_code: 1

- id: powershell-parse-error
  verdict: suspect
  class: shell
  root_cause: shell-dialect
  severity: 1
  environmental: true
  priority: -2
  needles: [parsererror]
  pattern: |-
    ^ParserError:|\+ CategoryInfo\s+: ParserError:
  unless: '\.psm?1:\d'
  title:
    en: PowerShell cannot parse an inline command
    zh: PowerShell 无法解析内联命令
  advice:
    en: Write PowerShell, not bash; keep code for other programs in single quotes or a file.
    zh: 使用 PowerShell 而不是 bash 的语法；给其他程序的代码放在单引号或文件里。
  examples:
    match:
      - tool: pwsh
        command: $a = 1 b
        output: "ParserError: \n     | Unexpected token 'b' in expression or statement."
        exit_code: 1
    no_match:
      - tool: pwsh
        command: python a.py
        output: "pandas.errors.ParserError: Error tokenizing data."
        exit_code: 1

- id: powershell-execution-policy
  class: shell
  root_cause: permissions
  severity: 2
  environmental: true
  priority: 3
  needles: [scripts is disabled, 禁止运行脚本, pssecurityexception, is not digitally signed]
  pattern: 'running scripts is disabled on this|禁止运行脚本|SecurityError: .{0,80}PSSecurityException|\.ps1 is not digitally signed'
  title:
    en: PowerShell's execution policy blocks .ps1 scripts
    zh: PowerShell 的执行策略禁止运行 .ps1 脚本
  advice:
    en: Call the .cmd or .exe instead (`npm.cmd`, `.venv\Scripts\python.exe`).
    zh: 改为调用 .cmd 或 .exe（`npm.cmd`、`.venv\Scripts\python.exe`）。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: npm test
        output: 'npm : 无法加载文件 C:\Program Files\nodejs\npm.ps1，因为在此系统上禁止运行脚本。'
        exit_code: 1
    no_match:
      - {tool: pwsh, command: npm ci, output: npm warn running install scripts is disabled, exit_code: 0}

- id: powershell-constrained-language
  class: sandbox
  root_cause: restricted-token
  severity: 2
  environmental: true
  needles: [language mode, 语言模式]
  pattern: 'supported only on core types in this language|Only core types are supported in this language|此语言模式.{0,8}仅支持核心类型'
  title:
    en: PowerShell runs in constrained language mode
    zh: PowerShell 运行在受限语言模式下
  advice:
    en: Use cmdlets and ordinary programs instead of .NET calls.
    zh: 使用 cmdlet 和普通程序，不要调用 .NET 方法。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: "[IO.File]::ReadAllText('a')"
        output: Cannot invoke method. Method invocation is supported only on core types in this language mode.
        exit_code: 1
    no_match:
      - {tool: pwsh, command: swift build, output: "error: not available in this language mode", exit_code: 1}

- id: powershell-strips-quotes
  verdict: suspect
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 1
  tools: [pwsh]
  needles: [syntaxerror, nameerror, referenceerror, 'jq: error']
  pattern: |-
    ^(?:SyntaxError|NameError|ReferenceError): |^jq: error
  command: |-
    \s-[ce] '[^'"]{0,2000}\"
  title:
    en: Windows PowerShell drops the double quotes inside an argument
    zh: Windows PowerShell 会丢掉参数内部的双引号
  advice:
    en: Use single quotes inside inline code, or put the code in a file.
    zh: 内联代码内部改用单引号，或把代码写入文件。
  tell: advice
  tell_after: 2
  examples:
    match:
      - tool: pwsh
        command: python -c 'print("a b".split())'
        output: "  File \"<string>\", line 1\n    print(a b.split())\nSyntaxError: invalid syntax. Perhaps you forgot a comma?"
        exit_code: 1
    no_match:
      - tool: pwsh
        command: python -c 'print(1'
        output: 'SyntaxError: ''('' was never closed'
        exit_code: 1

- id: powershell-bare-range
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 2
  needles: ['''index''', “index”]
  pattern: |-
    ^Select-Object ?: .{0,80}Index.{0,60}["“']\d+\.\.\d+|\| Cannot bind parameter 'Index'\. Cannot convert value "\d+\.\.
  title:
    en: PowerShell reads `-Index 1..9` as text
    zh: PowerShell 会把 `-Index 1..9` 当作文本
  advice:
    en: Put the range in brackets, `-Index (1..9)`, or use `-Skip` and `-First`.
    zh: 给范围加括号写成 `-Index (1..9)`，或使用 `-Skip` 和 `-First`。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: Get-Content a.py | Select-Object -Index 1..4
        output: 'Select-Object: Cannot bind parameter ''Index''. Cannot convert value "1..4" to type "System.Int32".'
        exit_code: 1
    no_match:
      - tool: pwsh
        command: Get-Content a.py | Select-Object -Index x
        output: 'Select-Object: Cannot bind parameter ''Index''. Cannot convert value "x" to type "System.Int32".'
        exit_code: 1

- id: powershell-no-such-parameter
  verdict: suspect
  class: shell
  root_cause: command-usage
  severity: 1
  environmental: true
  needles: [matches parameter name, 找不到与参数名称]
  pattern: |-
    ^[a-z]+-\w+ ?: (?:A parameter cannot be found that matches parameter name '|找不到与参数名称 ?[“'])(?P<key>\w+)
  title:
    en: A cmdlet of this PowerShell has no parameter `{key}`
    zh: 当前 PowerShell 的某个 cmdlet 没有参数 `{key}`
  advice:
    en: See `Get-Command NAME -Syntax`; 5.1 lacks many parameters of PowerShell 7.
    zh: 用 `Get-Command 名称 -Syntax` 查看；5.1 缺少 PowerShell 7 的许多参数。
  examples:
    match:
      - tool: pwsh
        command: Select-String -Path src -Pattern total -Recurse
        output: 'Select-String: A parameter cannot be found that matches parameter name ''Recurse''.'
        exit_code: 1
        key: -Recurse
    no_match:
      - tool: pwsh
        command: ./deploy.ps1 -Fast
        output: 'deploy.ps1: A parameter cannot be found that matches parameter name ''Fast''.'
        exit_code: 1

- id: powershell-one-filter
  class: shell
  root_cause: command-usage
  severity: 1
  environmental: true
  priority: 2
  needles: ['''filter''', “filter”]
  pattern: |-
    System\.Object\[\].{1,80}['“]Filter['”]|['“]System\.Object\[\]”.{0,12}“Filter
  title:
    en: '`-Filter` takes only one pattern'
    zh: '`-Filter` 只接受一个模式'
  advice:
    en: Use `-Include a,b` with `-Recurse`.
    zh: 改用 `-Include a,b` 并加上 `-Recurse`。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: Get-ChildItem -Recurse -Filter *.py,*.sql
        output: 'Get-ChildItem: Cannot convert ''System.Object[]'' to the type ''System.String'' required by parameter ''Filter''. Specified method is not supported.'
        exit_code: 1
    no_match:
      - tool: pwsh
        command: python a.py
        output: 'KeyError: ''filter'''
        exit_code: 1

- id: powershell-brace-expansion
  class: shell
  root_cause: shell-dialect
  severity: 1
  environmental: true
  priority: 3
  needles: [missing argument in parameter list, 参数列表中缺少, missingargument]
  pattern: |-
    Missing argument in parameter list|参数列表中缺少|FullyQualifiedErrorId : MissingArgument\s*$
  command: |-
    [/.]\{[\w.*/-]{1,80},
  title:
    en: PowerShell does not expand `{a,b}`
    zh: PowerShell 不会展开 `{a,b}`
  advice:
    en: List the paths with commas between them, or quote the pattern.
    zh: 用逗号分隔列出各个路径，或给模式加引号。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: cat src/{cart,stock}.py
        output: "ParserError: \nLine |\n   1 |  cat src/{cart,stock}.py\n     |               ~\n     | Missing argument in parameter list."
        exit_code: 1
    no_match:
      - tool: pwsh
        command: echo a,
        output: 'ParserError: Missing argument in parameter list.'
        exit_code: 1

- id: powershell-no-utf8-without-bom
  class: encoding
  root_cause: cjk-encoding
  severity: 2
  environmental: true
  priority: 3
  needles: [utf8nobom]
  pattern: |-
    ['"“]utf8NoBOM['"”]|enumerator name.{0,40}utf8NoBOM|identifier name utf8NoBOM
  title:
    en: Windows PowerShell 5.1 has no `utf8NoBOM`
    zh: Windows PowerShell 5.1 不支持 `utf8NoBOM`
  advice:
    en: Write the file with the edit tool, or `[IO.File]::WriteAllText(path, text)`.
    zh: 用编辑工具写文件，或使用 `[IO.File]::WriteAllText(路径, 文本)`。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: Set-Content a.txt x -Encoding utf8NoBOM
        output: 'Set-Content : Cannot bind parameter ''Encoding''. Cannot convert value "utf8NoBOM" to type "Microsoft.PowerShell.Commands.FileSystemCmdletProviderEncoding".'
        exit_code: 1
    no_match:
      - tool: pwsh
        command: python a.py
        output: 'LookupError: unknown encoding: utf8nobom'
        exit_code: 1

- id: powershell-web-needs-browser
  class: shell
  root_cause: command-usage
  severity: 2
  environmental: true
  priority: 3
  needles: [usebasicparsing, webcmdletiedom]
  pattern: |-
    Internet Explorer.{0,300}UseBasicParsing|WebCmdletIEDomNotSupported
  title:
    en: '`Invoke-WebRequest` in 5.1 needs Internet Explorer to parse a page'
    zh: 5.1 的 `Invoke-WebRequest` 解析页面时依赖 Internet Explorer
  advice:
    en: Add `-UseBasicParsing`, or call `curl.exe`.
    zh: 加上 `-UseBasicParsing`，或改用 `curl.exe`。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: Invoke-WebRequest http://localhost:3000
        output: '    + FullyQualifiedErrorId : WebCmdletIEDomNotSupportedException,Microsoft.PowerShell.Commands.InvokeWebRequestCommand'
        exit_code: 1
    no_match:
      - tool: pwsh
        command: ./get.ps1
        output: retrying with UseBasicParsing
        exit_code: 1

- id: powershell-brackets-in-path
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 2
  needles: [at the specified path, 指定路径, 指定的路径, 'itemnotfound,', wildcard character pattern]
  pattern: |-
    An object at the specified path .{0,300}\[|指定的?路径 .{0,300}\[.{1,300}对象不存在|: ItemNotFound,Microsoft|wildcard character pattern is not valid
  command: |-
    [\\/]\[[\w.\[\]-]{1,60}\]
  title:
    en: PowerShell reads `[...]` in a path as a wildcard
    zh: PowerShell 会把路径中的 `[...]` 当作通配符
  advice:
    en: Pass the path with `-LiteralPath`.
    zh: 用 `-LiteralPath` 传入路径。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: Get-Content app/[id]/page.tsx
        output: 'Get-Content : An object at the specified path app/[id]/page.tsx does not exist, or has been filtered by the -Include or -Exclude parameter.'
        exit_code: 1
    no_match:
      - tool: pwsh
        command: Get-Content app/*.tsx
        output: 'Get-Content : An object at the specified path app/*.tsx does not exist, or has been filtered by the -Include or -Exclude parameter.'
        exit_code: 1
