# The Python interpreter, its imports and its test runners.

- id: python-module-missing
  class: dependency
  root_cause: missing-dependency
  severity: 2
  group: missing
  needles: ["no module named"]
  pattern: '(?:^(?:E\s+)?(?:ModuleNotFoundError|ImportError): (?:Error importing plugin "[\w.]+": )?|^\S{0,200}python[\d.]*(?:\.exe)?: |\(ModuleNotFoundError: )No module named ''?(?P<key>\w+)''?\)?\s*$'
  title: {en: "Python cannot import `{key}`", zh: "Python 无法导入 `{key}`"}
  advice:
    en: Use the project's own environment; install the package there, or put its source folder on PYTHONPATH.
    zh: 使用项目自己的环境；在其中安装该包，或把源码目录加入 PYTHONPATH。
  examples:
    match:
      - {command: python3 a.py, output: "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    import yaml\nModuleNotFoundError: No module named 'yaml'", exit_code: 1, key: yaml}
      - {command: python3 -m pytest, output: "/usr/bin/python3: No module named pytest", exit_code: 1, key: pytest}
      - {command: pytest, output: "E   ModuleNotFoundError: No module named 'shop'\n1 error in 0.05s", exit_code: 2, key: shop}
    no_match:
      - {command: git diff, output: "+    # ModuleNotFoundError: No module named 'yaml'", exit_code: 0}

- id: python-encoding
  class: encoding
  root_cause: cjk-encoding
  severity: 2
  environmental: true
  needles: ["codec can't"]
  pattern: '^(?:E\s+)?Unicode(?:En|De)codeError: ''(?P<key>ascii|charmap|gbk|gb2312|cp\d+|shift_jis|euc_\w+|big5|mbcs)'' codec can''t'
  title: {en: "Python's default encoding here is {key}, not UTF-8", zh: "这里 Python 的默认编码是 {key}，不是 UTF-8"}
  advice:
    en: Set `PYTHONUTF8=1` or `PYTHONIOENCODING=utf-8`, and pass `encoding="utf-8"` to `open`.
    zh: 设置 `PYTHONUTF8=1` 或 `PYTHONIOENCODING=utf-8`，并给 `open` 传入 `encoding="utf-8"`。
  examples:
    match:
      - {command: python report.py, output: "UnicodeEncodeError: 'gbk' codec can't encode character '\\u2713' in position 0: illegal multibyte sequence", exit_code: 1, key: gbk}
      - {command: python3 report.py, output: "UnicodeEncodeError: 'ascii' codec can't encode character '\\xe9' in position 3: ordinal not in range(128)", exit_code: 1, key: ascii}
    no_match:
      - {command: python3 load.py, output: "UnicodeDecodeError: 'utf-8' codec can't decode byte 0x89 in position 0: invalid start byte", exit_code: 1}
