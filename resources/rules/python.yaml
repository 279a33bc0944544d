# The Python interpreter, its imports and its test runners.

- id: python-module-missing
  class: dependency
  root_cause: missing-dependency
  severity: 2
  priority: 1
  group: missing
  needles: [no module named]
  pattern: |-
    (?:^\s{0,12}(?:E\s+)?(?:ModuleNotFoundError|ImportError): (?:Error importing plugin "[\w.]+": )?|^[^'"]{0,200}python[\d.]{0,6}(?:\.exe)?: |\((?:ModuleNotFoundError|exception): )No module named '?(?P<key>\w+)(?:'\. |'?\)?\s*$)
  title: {en: "Python cannot import `{key}`", zh: "Python 无法导入 `{key}`"}
  advice:
    en: Use the project's own environment; install the package there, or put its source folder on PYTHONPATH.
    zh: 使用项目自己的环境；在其中安装该包，或把源码目录加入 PYTHONPATH。
  remedies: [install, launcher, program, activate, variable PYTHONPATH=, folder]
  repair: &python-module-missing
    where: repository
    change:
      en: "Give the test and run commands in AGENTS.md with the project's own interpreter, such as `.venv/bin/python`. If that cannot import `{key}` either and the project needs it, declare it in the project's manifest. What works today: {fix}."
      zh: "在 AGENTS.md 中用项目自己的解释器（如 `.venv/bin/python`）给出测试和运行命令。如果它也无法导入 `{key}` 而项目又需要，就在项目的依赖清单中声明它。目前可行的做法：{fix}。"
    verify:
      en: "In a new shell, the interpreter that AGENTS.md names imports `{key}`."
      zh: "在新的 shell 中，AGENTS.md 指定的解释器能导入 `{key}`。"
  examples:
    match:
      - command: python3 a.py
        output: "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    import yaml\nModuleNotFoundError: No module named 'yaml'"
        exit_code: 1
        key: yaml
      - command: python3.15 a.py
        output: "ModuleNotFoundError: No module named 'shoplib'. Did you mean: 'poplib'?"
        exit_code: 1
        key: shoplib
      - command: python3 -m pytest
        output: "/usr/bin/python3: No module named pytest"
        exit_code: 1
        key: pytest
      - command: pytest
        output: "E   ModuleNotFoundError: No module named 'shop'\n1 error in 0.05s"
        exit_code: 2
        key: shop
    no_match:
      - {command: git diff, output: "+    # ModuleNotFoundError: No module named 'yaml'", exit_code: 0}

- id: python-submodule-missing
  verdict: suspect
  class: dependency
  root_cause: version-mismatch
  severity: 2
  group: missing
  needles: [no module named]
  pattern: |-
    ^\s{0,12}(?:E\s+)?(?:ModuleNotFoundError|ImportError): No module named '?(?P<key>\w+\.[\w.]+)
  title:
    en: Python finds the package but not `{key}`
    zh: Python 找到了包，但其中没有 `{key}`
  advice:
    en: Check which version is imported, and from where; the module may have moved.
    zh: 检查导入的是哪个版本、来自哪里；该模块可能已被移动。
  remedies: [install, program]
  examples:
    match:
      - command: python3 a.py
        output: "ModuleNotFoundError: No module named 'sklearn.cross_validation'"
        exit_code: 1
        key: sklearn.cross_validation
    no_match:
      - {command: python3 a.py, output: "ModuleNotFoundError: No module named 'sklearn'", exit_code: 1}

- id: python-optional-dependency
  class: dependency
  root_cause: missing-dependency
  severity: 2
  group: missing
  needles: [optional dependency, requires the, pip install, packagenotfounderror, distribution was not found]
  pattern: |-
    ^(?:E\s+)?(?:ImportError|ModuleNotFoundError|RuntimeError): (?:Missing optional dependency '(?P<key>[\w-]+)|.{0,300}\bpip3? install (?:-U |--upgrade )?['"]?(?P<key2>\w[\w-]*))|^\w+ requires the (?P<key3>[\w-]+) library but it was not found|PackageNotFoundError: (?:No package metadata was found for )?(?P<key4>[\w-]+)|DistributionNotFound: The '(?P<key5>[\w-]+)
  title:
    en: The Python package `{key}` is needed but not installed
    zh: 需要 Python 包 `{key}`，但它未安装
  advice: {en: Install it in the project's environment., zh: 在项目的环境中安装它。}
  remedies: [install]
  tell: title
  tell_after: 2
  repair: *python-module-missing
  examples:
    match:
      - command: python3 sheet.py
        output: "ImportError: Missing optional dependency 'openpyxl'.  Use pip or conda to install openpyxl."
        exit_code: 1
        key: openpyxl
      - command: python3 -m shop
        output: "importlib.metadata.PackageNotFoundError: No package metadata was found for shop"
        exit_code: 1
        key: shop
    no_match:
      - {command: python3 a.py, output: "Tip: pip install rich for colours", exit_code: 0}

- id: python-library-name-gone
  class: dependency
  root_cause: version-mismatch
  severity: 2
  needles: [cannot import name]
  pattern: |-
    ^\s{0,12}(?:E\s+)?ImportError: cannot import name '\w+' from '(?P<key>\w+)[\w.]*' \(.{0,200}[\\/](?:(?:site|dist)-packages|lib[\\/]python3[\d.]*|Python3\d+[\\/]Lib)[\\/]
  title:
    en: The installed `{key}` lacks a name that the code imports
    zh: 已安装的 `{key}` 中没有代码要导入的名称
  advice:
    en: Install the version that the project expects, or import the name from its new place.
    zh: 安装项目所需的版本，或从新位置导入该名称。
  remedies: [install, launcher, activate]
  examples:
    match:
      - command: python3 a.py
        output: "ImportError: cannot import name 'Mapping' from 'collections' (/usr/lib/python3.11/collections/__init__.py)"
        exit_code: 1
        key: collections
    no_match:
      - command: python3 a.py
        output: "ImportError: cannot import name 'total' from 'shop.cart' (/home/dev/shop/shop/cart.py)"
        exit_code: 1

- id: python-library-attribute-gone
  verdict: suspect
  class: dependency
  root_cause: version-mismatch
  severity: 2
  needles: [has no attribute, was removed in]
  pattern: |-
    ^(?:E\s+)?AttributeError: (?:module '(?P<key>\w+)[\w.]*' has no attribute|`(?P<key2>\w+)\.\w+` was removed in)
  command: '\A(?![\s\S]*python[\d.]{0,6} -[c ])'  # inline code only guessed the name
  title:
    en: The installed `{key}` lacks an attribute that the code uses
    zh: 已安装的 `{key}` 中没有代码要用的属性
  advice:
    en: Install the version that the project expects, or use the name that replaced it.
    zh: 安装项目所需的版本，或改用替代它的名称。
  remedies: [install, launcher, activate]
  examples:
    match:
      - command: python3 a.py
        output: "AttributeError: module 'numpy' has no attribute 'float'."
        exit_code: 1
        key: numpy
    no_match:
      - command: python3 a.py
        output: "AttributeError: 'NoneType' object has no attribute 'name'"
        exit_code: 1

- id: python-binary-mismatch
  class: dependency
  root_cause: version-mismatch
  severity: 2
  priority: 2
  needles:
    - binary incompatibility
    - compiled using numpy
    - failed to import
    - undefined symbol
    - descriptors cannot
  pattern: '^(?:E\s+)?(?:ValueError: numpy\.\w+ size changed|ImportError: numpy\.core\.\w+ failed to import|ImportError: \S{1,400}: undefined symbol|TypeError: Descriptors cannot (?:not )?be created directly)'
  title:
    en: A compiled Python package was built for another version of its dependency
    zh: 某个已编译的 Python 包与其依赖的版本不匹配
  advice:
    en: Install versions that belong together, or rebuild the extension.
    zh: 安装相互匹配的版本，或重新编译该扩展。
  remedies: [install, launcher, activate]
  examples:
    match:
      - command: python3 a.py
        output: "ValueError: numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88 from PyObject"
        exit_code: 1
    no_match:
      - command: python3 a.py
        output: "RuntimeWarning: numpy.ufunc size changed, may indicate binary incompatibility."
        exit_code: 0

- id: python-relative-import
  class: runtime
  root_cause: command-usage
  severity: 2
  priority: 1
  needles: [attempted relative import]
  pattern: '^(?:E\s+)?(?:ImportError|ValueError): attempted relative import (?:with no known parent|beyond top-level|in non-package)'
  title:
    en: A module of a package cannot be run as a file
    zh: 包内的模块不能当作文件直接运行
  advice:
    en: Run it from the package's parent folder with `python -m package.module`.
    zh: 在包的上级目录用 `python -m 包.模块` 运行。
  remedies: [launcher, activate]
  examples:
    match:
      - command: python3 shop/cli.py
        output: "ImportError: attempted relative import with no known parent package"
        exit_code: 1
    no_match:
      - command: ruff check
        output: "a.py:1:1: TID252 attempted relative import from a parent"
        exit_code: 1

- id: python-too-old
  verdict: suspect
  class: runtime
  root_cause: version-mismatch
  severity: 2
  environmental: true
  priority: 1
  needles:
    - "unsupported operand type(s) for |:"
    - "'type' object is not subscriptable"
    - missing parentheses in call
  pattern: |-
    ^(?:E\s+)?(?:TypeError: (?:unsupported operand type\(s\) for \|: '(?:type|types\.GenericAlias)'|'type' object is not subscriptable)|SyntaxError: Missing parentheses in call to 'print')
  title:
    en: The code is written for another Python version
    zh: 代码是为另一个 Python 版本写的
  advice:
    en: Run it with the interpreter that the project names.
    zh: 使用项目指定的解释器运行。
  remedies: [launcher, activate]
  repair:
    where: repository
    change:
      en: "Pin the project's Python in `.python-version`, and give the commands in AGENTS.md with that environment's interpreter. What works today: {fix}."
      zh: "在 `.python-version` 中固定项目的 Python 版本，并在 AGENTS.md 中用该环境的解释器给出命令。目前可行的做法：{fix}。"
    verify:
      en: "In a new worktree, the commands that AGENTS.md gives pass in their order."
      zh: "在新的工作树中，AGENTS.md 给出的命令按顺序都能通过。"
  examples:
    match:
      - command: python3 a.py
        output: "TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'"
        exit_code: 1
    no_match:
      - command: python3 a.py
        output: "TypeError: unsupported operand type(s) for |: 'str' and 'int'"
        exit_code: 1

- id: python-variable-unset
  class: runtime
  root_cause: missing-configuration
  severity: 2
  priority: 1
  group: variable
  needles: ["keyerror: '"]
  pattern: |-
    ^(?:E\s+)?KeyError: '(?-i:(?P<key>[A-Z][A-Z0-9_]{2,60}))'
  also: '\benviron\[|<frozen os>|[\\/]os\.py"'
  title: {en: "The variable `{key}` is not set", zh: "环境变量 `{key}` 未设置"}
  advice:
    en: Set it in the same call, or load the project's env file; ask the user for a secret.
    zh: 在同一次调用中设置它，或加载项目的环境文件；密钥请向用户索取。
  remedies: ['variable {key} ?=', activate, launcher, option --env-file]
  tell: title
  tell_after: 2
  examples:
    match:
      - command: python3 app.py
        output: "  File \"<frozen os>\", line 679, in __getitem__\nKeyError: 'DB_URL'"
        exit_code: 1
        key: DB_URL
    no_match:
      - {command: python3 rates.py, output: "    rate = rates[code]\nKeyError: 'EUR'", exit_code: 1}

- id: python-script-not-here
  verdict: suspect
  class: command
  root_cause: wrong-directory
  severity: 1
  needles: [can't open file]
  pattern: |-
    ^\S{0,200}python[\d.]{0,6}(?:\.exe)?: can't open file '(?:[^']{0,300}[\\/])?(?P<key>[\w.-]+)': \[Errno 2\]
  title:
    en: "`{key}` was not in the folder where it was tried"
    zh: 尝试运行的目录中没有 `{key}`
  advice:
    en: Change to its folder in the same call, or give its full path.
    zh: 在同一次调用中切换到它所在的目录，或写出完整路径。
  remedies: [folder]
  examples:
    match:
      - command: python3 manage.py test
        output: "python3: can't open file '/home/dev/shop/manage.py': [Errno 2] No such file or directory"
        exit_code: 2
        key: manage.py
    no_match:
      - {command: python3 a.py, output: "error: can't open file for writing", exit_code: 1}

- id: django-not-configured
  class: runtime
  root_cause: missing-configuration
  severity: 2
  priority: 2
  needles: [settings are not configured, aren't loaded yet]
  pattern: |-
    ^(?:E\s+)?django\.core\.exceptions\.(?:ImproperlyConfigured: Requested setting|AppRegistryNotReady: Apps aren't loaded)
  title: {en: Django's settings are not loaded, zh: 没有加载 Django 的设置}
  advice:
    en: Use the project's manage.py or test runner, or set DJANGO_SETTINGS_MODULE and call `django.setup()`.
    zh: 使用项目的 manage.py 或测试入口，或设置 DJANGO_SETTINGS_MODULE 并调用 `django.setup()`。
  remedies: [variable DJANGO_SETTINGS_MODULE=, option --ds|--settings]
  examples:
    match:
      - command: pytest
        output: "E   django.core.exceptions.ImproperlyConfigured: Requested setting DATABASES, but settings are not configured."
        exit_code: 2
    no_match:
      - command: python3 manage.py check
        output: "django.core.exceptions.ImproperlyConfigured: Field name `x` is not valid for model `Order`."
        exit_code: 1

- id: pytest-plugin-option
  class: dependency
  root_cause: missing-dependency
  severity: 2
  priority: 1
  group: unknown-option
  needles: [unrecognized arguments]
  pattern: '^(?:ERROR: )?(?:py\.?test|__main__\.py|python[\d.]{0,6} -m pytest)(?:\.exe)?: error: unrecognized arguments: (?P<key>--?[a-z][\w-]*)'
  also: '^ {1,4}(?:inifile|rootdir):'
  title:
    en: "The pytest plugin for `{key}` is not installed"
    zh: pytest 不认识 `{key}`：对应插件未安装
  advice:
    en: Drop the option, or install the plugin that adds it.
    zh: 去掉该选项，或安装提供它的插件。
  remedies: [drop, install, launcher, activate]
  tell: title
  examples:
    match:
      - command: pytest --cov=shop
        output: "ERROR: usage: pytest [options] [file_or_dir] [file_or_dir] [...]\npytest: error: unrecognized arguments: --cov=shop\n  inifile: None\n  rootdir: /home/dev/shop"
        exit_code: 4
        key: --cov
    no_match:
      - command: python3 -m shop --fast
        output: "__main__.py: error: unrecognized arguments: --fast"
        exit_code: 2

- id: pytest-async-plugin
  class: dependency
  root_cause: missing-dependency
  severity: 2
  priority: 1
  needles: [not natively supported]
  pattern: '^(?:E\s+|FAILED .{1,300} - )?(?:Failed: )?async def functions are not natively supported'
  title: {en: pytest has no plugin for async tests, zh: pytest 缺少运行异步测试的插件}
  advice:
    en: Use the project's environment, or install pytest-asyncio or anyio.
    zh: 使用项目的环境，或安装 pytest-asyncio 或 anyio。
  remedies: [install, launcher, activate]
  examples:
    match:
      - command: pytest
        output: "async def functions are not natively supported.\n1 failed in 0.02s"
        exit_code: 1
    no_match:
      - {command: ./build, output: threads are not natively supported, exit_code: 1}

- id: pytest-duplicate-module
  class: command
  root_cause: project-convention
  severity: 2
  priority: 1
  needles: [import file mismatch, importpathmismatcherror]
  pattern: '^import file mismatch:|\.ImportPathMismatchError: '
  title:
    en: pytest finds two test modules with one name
    zh: pytest 发现了同名的测试模块
  advice:
    en: Run one test folder at a time, or pass `--import-mode=importlib`.
    zh: 每次只运行一个测试目录，或加上 `--import-mode=importlib`。
  remedies: [option --import-mode]
  tell: advice
  examples:
    match:
      - command: pytest
        output: "import file mismatch:\nimported module 'test_api' has this __file__ attribute:"
        exit_code: 2
    no_match:
      - {command: ./sync, output: "warning: import file mismatch in row 3", exit_code: 1}

- id: python-data-not-downloaded
  class: dependency
  root_cause: missing-dependency
  severity: 2
  priority: 1
  needles: [not found., can't find model]
  pattern: |-
    ^\s{0,4}Resource '?(?P<key>\w+)'? not found\.|\[E050\] Can't find model '(?P<key2>\w+)
  also: 'nltk|\[E050\]'
  title:
    en: The data package `{key}` is not downloaded
    zh: 数据包 `{key}` 尚未下载
  advice:
    en: Fetch it first with the library's own downloader.
    zh: 先用该库自带的下载器获取它。
  examples:
    match:
      - command: python3 a.py
        output: "LookupError: \n  Resource punkt not found.\n  >>> nltk.download('punkt')"
        exit_code: 1
        key: punkt
    no_match:
      - {command: ./api, output: Resource user not found., exit_code: 1}

- id: pytest-fixture-missing
  verdict: suspect
  class: dependency
  root_cause: missing-dependency
  severity: 2
  needles: [''' not found']
  pattern: |-
    ^E\s+fixture '(?P<key>\w+)' not found
  title:
    en: pytest has no fixture `{key}`
    zh: pytest 找不到 fixture `{key}`
  advice:
    en: Install the plugin that provides it, or run from the folder with conftest.py.
    zh: 安装提供它的插件，或在 conftest.py 所在的目录中运行。
  remedies: [install, launcher, activate]
  examples:
    match:
      - command: pytest
        output: "E       fixture 'mocker' not found\n>       available fixtures: cache, capfd"
        exit_code: 1
        key: mocker
    no_match:
      - command: pytest
        output: 'E       LookupError: order ''a'' not found'
        exit_code: 1

- id: pytest-selects-nothing
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 1
  needles: [' deselected']
  pattern: |-
    ^=* ?(?:\d+ deselected(?:, \d+ warnings?)?|no tests collected \(\d+ deselected\)) in \d
  command: |-
    pytest\b[^\n]{0,300} -m 
  title:
    en: No test has that marker
    zh: 没有测试带有这个标记
  advice:
    en: List the markers with `pytest --markers`, or select by path.
    zh: 用 `pytest --markers` 查看标记，或按路径选择测试。
  examples:
    match:
      - command: pytest -m unit
        output: ===== 12 deselected in 0.02s =====
        exit_code: 5
    no_match:
      - command: pytest -m unit
        output: ===== 1 failed, 12 deselected in 0.02s =====
        exit_code: 1

- id: web-app-not-named
  class: runtime
  root_cause: missing-configuration
  severity: 2
  needles: [locate a flask application, loading asgi app]
  pattern: |-
    ^Error: Could not locate a Flask application|Error loading ASGI app\. (?:Could not import|Attribute)
  title:
    en: The server is not told where the application is
    zh: 服务器不知道应用在哪里
  advice:
    en: Name its module (`flask --app pkg`, `uvicorn pkg.main:app`), from the folder above it.
    zh: 在其上级目录中指定模块（`flask --app 包名`、`uvicorn 包名.main:app`）。
  remedies: [folder, variable FLASK_APP=, option --app]
  examples:
    match:
      - command: flask routes
        output: 'Error: Could not locate a Flask application. Use the ''flask --app'' option, ''FLASK_APP'' environment variable, or a ''wsgi.py'' or ''app.py'' file in the current directory.'
        exit_code: 2
    no_match:
      - command: python a.py
        output: loading ASGI app from main
        exit_code: 1
