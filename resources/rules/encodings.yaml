# Code pages, locales and byte-order marks.

- id: python-encoding
  class: encoding
  root_cause: cjk-encoding
  severity: 2
  environmental: true
  priority: 1
  needles: [codec can't]
  pattern: |-
    ^\s{0,8}(?:E\s+)?Unicode(?:En|De)codeError: '(?P<key>ascii|charmap|gbk|gb2312|cp\d+|shift_jis|euc_\w+|big5|mbcs)' codec can't
  title:
    en: Python reads and prints with the {key} codec here, not UTF-8
    zh: 这里 Python 的默认编码是 {key}，不是 UTF-8
  advice:
    en: Set `PYTHONUTF8=1` (`LC_ALL=C.UTF-8` before 3.7), and pass `encoding="utf-8"` to `open`.
    zh: 设置 `PYTHONUTF8=1`（3.7 之前用 `LC_ALL=C.UTF-8`），并给 `open` 传入 `encoding="utf-8"`。
  remedies: [variable PYTHONIOENCODING|PYTHONUTF8|LC_ALL|LC_CTYPE|LANG]
  tell: advice
  repair:
    where: machine
    change:
      en: "Set `PYTHONUTF8=1` in the environment that the harness starts in."
      zh: "在启动智能体工具的环境中设置 `PYTHONUTF8=1`。"
    verify:
      en: "In a new session, the failing call passes as it is."
      zh: "在新会话中，原先失败的调用不加改动即可通过。"
  examples:
    match:
      - command: python report.py
        output: 'UnicodeEncodeError: ''gbk'' codec can''t encode character ''\u2713'' in position 0: illegal multibyte sequence'
        exit_code: 1
        key: gbk
      - command: python load.py
        output: "UnicodeDecodeError: 'charmap' codec can't decode byte 0x9d in position 7: character maps to <undefined>"
        exit_code: 1
        key: charmap
    no_match:
      - command: python3 load.py
        output: "UnicodeDecodeError: 'utf-8' codec can't decode byte 0x89 in position 0: invalid start byte"
        exit_code: 1
      - command: python3 send.py
        output: 'UnicodeEncodeError: ''latin-1'' codec can''t encode characters in position 3-4: ordinal not in range(256)'
        exit_code: 1

- id: utf16-file
  class: encoding
  root_cause: cjk-encoding
  severity: 2
  priority: 2
  needles: [byte 0xff in position 0, code starting with '\xff', cannot contain null bytes]
  pattern: |-
    'utf-8' codec can't decode byte 0xff in position 0|^SyntaxError: (?:Non-UTF-8 code starting with '\\xff'|source code (?:string )?cannot contain null bytes)
  title:
    en: A file is UTF-16, as Windows PowerShell's `>` writes it
    zh: 文件是 UTF-16 编码（Windows PowerShell 的 `>` 会这样写）
  advice:
    en: Write it with the edit tool or `Set-Content -Encoding utf8`, or read it as `utf-16`.
    zh: 用编辑工具或 `Set-Content -Encoding utf8` 写入，或按 `utf-16` 读取。
  tell: advice
  tell_after: 2
  examples:
    match:
      - command: python load.py
        output: "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xff in position 0: invalid start byte"
        exit_code: 1
    no_match:
      - command: python load.py
        output: "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xff in position 40: invalid start byte"
        exit_code: 1

- id: byte-order-mark
  class: encoding
  root_cause: cjk-encoding
  severity: 2
  priority: 2
  needles: [utf-8 bom, u+feff, \ufeff]
  pattern: |-
    JSONDecodeError: Unexpected UTF-8 BOM|invalid non-printable character U\+FEFF|error: (?:illegal character|非法字符): '\\ufeff'
  title: {en: A file starts with a byte-order mark, zh: 文件以 BOM 开头}
  advice:
    en: Read it as `utf-8-sig`, or save it as UTF-8 without a BOM.
    zh: 按 `utf-8-sig` 读取，或保存为不带 BOM 的 UTF-8。
  tell: advice
  tell_after: 2
  examples:
    match:
      - command: python load.py
        output: "json.decoder.JSONDecodeError: Unexpected UTF-8 BOM (decode using utf-8-sig): line 1 column 1 (char 0)"
        exit_code: 1
    no_match:
      - {command: pytest, output: E   assert '\ufeffid' == 'id', exit_code: 1}

- id: file-not-utf8
  verdict: suspect
  class: encoding
  root_cause: cjk-encoding
  severity: 1
  priority: -1
  needles: ["'utf-8' codec can't decode", illegal byte sequence, did not contain valid utf-8]
  pattern: |-
    ^UnicodeDecodeError: 'utf-8' codec can't decode|^(?:sed|tr|sort|cut): .{0,20}illegal byte sequence|stream did not contain valid UTF-8
  title: {en: Some input is not UTF-8, zh: 输入不是 UTF-8 编码}
  advice:
    en: Find its real encoding with `file`, and name that when reading it.
    zh: 用 `file` 查出实际编码，并在读取时指定。
  examples:
    match:
      - command: python3 load.py
        output: "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xb1 in position 0: invalid start byte"
        exit_code: 1
    no_match:
      - {command: file a.csv, output: "a.csv: ISO-8859 text", exit_code: 0}

- id: compiler-source-encoding
  class: encoding
  root_cause: cjk-encoding
  severity: 2
  environmental: true
  priority: 2
  needles: [unmappable character, 不可映射字符, c4819]
  pattern: '(?:error|错误): (?:unmappable character|编码 ?\w+ ?的不可映射字符)|warning C4819'
  also: '\berror\b|错误'
  title:
    en: The compiler does not read sources as UTF-8
    zh: 编译器没有按 UTF-8 读取源文件
  advice:
    en: Pass `-encoding UTF-8` to javac, or `/utf-8` to MSVC.
    zh: 给 javac 加 `-encoding UTF-8`，给 MSVC 加 `/utf-8`。
  remedies: [option -encoding]
  tell: advice
  examples:
    match:
      - command: javac C.java
        output: "C.java:1: error: unmappable character (0xC3) for encoding ascii"
        exit_code: 1
    no_match:
      - command: cl a.c
        output: "a.c(1): warning C4819: The file contains a character that cannot be represented in the current code page (936)."
        exit_code: 0

- id: locale-unavailable
  class: encoding
  root_cause: cjk-encoding
  severity: 2
  environmental: true
  needles: [unsupported locale, invalid byte sequence in us-ascii, configured to use ascii]
  pattern: 'locale\.Error: unsupported locale setting|invalid byte sequence in US-ASCII|Python (?:3 )?was configured to use ASCII as encoding'
  title: {en: The locale is missing or is not UTF-8, zh: 区域设置不存在或不是 UTF-8}
  advice:
    en: Set `LC_ALL=C.UTF-8`, or another locale that `locale -a` lists.
    zh: 设置 `LC_ALL=C.UTF-8`，或 `locale -a` 列出的其他区域。
  remedies: [variable LC_|LANG]
  tell: advice
  examples:
    match:
      - {command: python3 a.py, output: "locale.Error: unsupported locale setting", exit_code: 1}
    no_match:
      - command: ./build.sh
        output: "bash: warning: setlocale: LC_ALL: cannot change locale (en_US.UTF-8)"
        exit_code: 0
