# Node, npm and their relatives.

- id: node-package-missing
  class: dependency
  root_cause: missing-dependency
  severity: 2
  priority: 1
  needles: [cannot find module, cannot find package]
  pattern: |-
    ^\s{0,4}(?:Error(?: \[ERR_MODULE_NOT_FOUND\])?: )?Cannot find (?:module|package) ['"](?![a-z]:)(?P<key>(?:@[\w.-]+/)?\w[\w.-]*)
  title:
    en: Node does not find the package `{key}` from every folder or checkout here
    zh: 在这里，Node 并非在每个目录或检出中都能找到包 `{key}`
  advice:
    en: Run from the package that depends on it, with the project's dependencies installed.
    zh: 装好项目依赖后，在依赖它的那个包中运行。
  remedies: [install, build, folder]
  repair:
    where: repository
    change:
      en: "Declare `{key}` in the package.json of the package that imports it. If it is there, say in AGENTS.md how to set up a new checkout and from which folder to run. What works today: {fix}."
      zh: "在导入 `{key}` 的那个包的 package.json 中声明它。如果已经声明，就在 AGENTS.md 中写明如何准备新的检出目录、从哪个目录运行。目前可行的做法：{fix}。"
    verify:
      en: "In a new worktree, the commands that AGENTS.md gives pass in their order."
      zh: "在新的工作树中，AGENTS.md 给出的命令按顺序都能通过。"
  examples:
    match:
      - {command: node app.js, output: "Error: Cannot find module 'express'", exit_code: 1, key: express}
      - command: node a.mjs
        output: "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'left' imported from /home/dev/shop/a.mjs"
        exit_code: 1
        key: left
    no_match:
      - {command: node app.js, output: "Error: Cannot find module './cart'", exit_code: 1}

- id: node-build-output-missing
  class: build
  root_cause: build-setup
  severity: 2
  priority: 1
  needles: [cannot find module]
  pattern: |-
    ^Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find module '[^']{0,300}[\\/](?:dist|build|out)[\\/]
  title:
    en: The code runs from build output that does not exist yet
    zh: 代码依赖的构建产物还不存在
  advice: {en: Run the project's build first., zh: 先运行项目的构建。}
  remedies: [build]
  tell: advice
  tell_after: 2
  repair: &node-build-output-missing
    where: repository
    change:
      en: "Have the scripts that test and run the code build the packages that it imports first, as a `pretest` script or a dependency in the task runner. What works today: {fix}."
      zh: "让测试和运行代码的脚本先构建它所导入的包，例如用 `pretest` 脚本或任务运行器中的依赖。目前可行的做法：{fix}。"
    verify:
      en: "In a new worktree with only the dependencies installed, the script passes."
      zh: "在只安装了依赖的新工作树中，该脚本能通过。"
  examples:
    match:
      - command: node dist/cli.js
        output: "Error: Cannot find module '/home/dev/shop/dist/cli.js'"
        exit_code: 1
    no_match:
      - command: node src/cli.js
        output: "Error: Cannot find module '/home/dev/shop/src/cli.js'"
        exit_code: 1

- id: node-import-needs-extension
  class: runtime
  root_cause: project-convention
  severity: 2
  needles: [err_module_not_found, err_unsupported_dir_import]
  pattern: |-
    ^Error \[ERR_MODULE_NOT_FOUND\]: Cannot find module '[^']{0,300}[\\/][\w-]+' imported|^Error \[ERR_UNSUPPORTED_DIR_IMPORT\]
  title: {en: ES module imports need the file's extension, zh: ES 模块的导入必须带文件扩展名}
  advice:
    en: Import `./name.js`, or run through the project's own loader.
    zh: 写成 `./name.js`，或通过项目自己的加载器运行。
  remedies: [launcher]
  tell: advice
  tell_after: 2
  examples:
    match:
      - command: node a.js
        output: "Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/home/dev/shop/b' imported from /home/dev/shop/a.js"
        exit_code: 1
    no_match:
      - command: node a.js
        output: "Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/home/dev/shop/b.js' imported from /home/dev/shop/a.js"
        exit_code: 1

- id: node-commonjs-in-module
  class: runtime
  root_cause: project-convention
  severity: 2
  priority: 1
  needles: [in es module scope]
  pattern: '^ReferenceError: (?:require|module|exports|__dirname|__filename) is not defined in ES module scope'
  title:
    en: .js files here are ES modules, without `require`
    zh: 这里的 .js 文件是 ES 模块，不能用 `require`
  advice:
    en: Use `import`, or name the script .cjs.
    zh: 使用 `import`，或把脚本命名为 .cjs。
  remedies: [launcher]
  tell: advice
  tell_after: 2
  examples:
    match:
      - command: node a.js
        output: "ReferenceError: require is not defined in ES module scope, you can use import instead"
        exit_code: 1
    no_match:
      - {command: node a.js, output: "ReferenceError: total is not defined", exit_code: 1}

- id: node-module-in-commonjs
  class: runtime
  root_cause: project-convention
  severity: 2
  priority: 1
  needles: [outside a module, err_require_esm, experimental-vm-modules, must use import]
  pattern: |-
    ^\s{0,8}(?:SyntaxError: Cannot use (?:import statement|'import\.meta') outside a module|Error \[ERR_REQUIRE_ESM\]|\w*Error.{0,120}without --experimental-vm-modules)|^\s{0,8}Must use import to load ES Module
  title:
    en: ES module code is being loaded as CommonJS
    zh: ES 模块代码被当作 CommonJS 加载
  advice:
    en: Run it through the project's script, name it .mjs, or use `await import()`.
    zh: 通过项目的脚本运行，把它命名为 .mjs，或使用 `await import()`。
  remedies: [launcher, program, folder]
  examples:
    match:
      - command: node c.js
        output: "SyntaxError: Cannot use import statement outside a module"
        exit_code: 1
      - command: npx jest
        output: "  ● Test suite failed to run\n\n    Must use import to load ES Module: /home/dev/shop/a.test.js"
        exit_code: 1
    no_match:
      - {command: node c.js, output: "SyntaxError: Unexpected token ')'", exit_code: 1}

- id: node-typescript
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  priority: 2
  needles: [err_unknown_file_extension, err_unsupported_typescript_syntax]
  pattern: '\[ERR_UNKNOWN_FILE_EXTENSION\]: Unknown file extension "\.[mc]?tsx?"|\[ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX\]'
  title:
    en: This Node cannot run the TypeScript directly
    zh: 这个 Node 不能直接运行 TypeScript
  advice:
    en: Run it with `tsx` or the project's script, or build it first.
    zh: 用 `tsx` 或项目的脚本运行，或先构建。
  remedies: [launcher]
  tell: advice
  tell_after: 2
  examples:
    match:
      - command: node a.ts
        output: 'TypeError [ERR_UNKNOWN_FILE_EXTENSION]: Unknown file extension ".ts" for /home/dev/shop/a.ts'
        exit_code: 1
    no_match:
      - command: node a.mjs
        output: 'TypeError [ERR_UNKNOWN_FILE_EXTENSION]: Unknown file extension ".css" for /home/dev/shop/a.css'
        exit_code: 1

- id: node-test-globals-missing
  class: runtime
  root_cause: project-convention
  severity: 2
  priority: 1
  needles: [describe is not defined, jest is not defined]
  pattern: '^\s{0,8}ReferenceError: (?:describe|jest) is not defined'
  title: {en: The tests need their own runner, zh: 这些测试需要用对应的测试运行器}
  advice:
    en: Run them with the test script of package.json.
    zh: 用 package.json 中的 test 脚本运行。
  remedies: [launcher, program, folder]
  examples:
    match:
      - {command: node cart.test.js, output: "ReferenceError: describe is not defined", exit_code: 1}
    no_match:
      - {command: eslint ., output: "  3:1  error  describe is not defined  no-undef", exit_code: 1}

- id: npm-script-missing
  class: command
  root_cause: project-convention
  severity: 2
  priority: 1
  needles: [missing script, script not found, no_script, find a script named]
  pattern: '(?:^npm (?:error|ERR!) |ERR_PNPM_NO_SCRIPT\s+|^error: )(?:Missing script:|Script not found) "?(?P<key>[\w:.-]+)|RUN_NO_SCRIPT\s+None of the selected packages has an? "(?P<key2>[\w:.-]+)|Couldn''t find a script named "(?P<key3>[\w:.-]+)'
  title:
    en: There is no script `{key}` in the package.json where it was tried
    zh: 在尝试运行的那个 package.json 中没有 `{key}` 脚本
  advice:
    en: Read `scripts` in package.json first; in a workspace each package has its own.
    zh: 先查看 package.json 中的 `scripts`；工作区中每个包各有自己的脚本。
  remedies: [program, folder]
  repair: &npm-script-missing
    where: repository
    change:
      en: "Add a script `{key}` to the package.json where agents look for it, which calls the script or package that does that job. What works today: {fix}."
      zh: "在智能体查找它的那个 package.json 中加入脚本 `{key}`，让它调用真正做这件事的脚本或包。目前可行的做法：{fix}。"
    verify:
      en: "In a new session, the failing call passes as it is."
      zh: "在新会话中，原先失败的调用不加改动即可通过。"
  examples:
    match:
      - {command: npm run lint, output: 'npm error Missing script: "lint"', exit_code: 1, key: lint}
      - command: pnpm --filter web lint
        output: ' ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT  None of the selected packages has a "lint" script'
        exit_code: 1
        key: lint
    no_match:
      - {command: ./check-html, output: "index.html: missing script tag", exit_code: 1}

- id: package-program-missing
  class: dependency
  root_cause: missing-dependency
  severity: 2
  priority: 2
  group: npm-script-missing
  needles: [not found]
  pattern: |-
    (?:^error|ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL)\s{1,4}Command "(?P<key>[\w:.-]{1,60})" not found|^sh: (?:(?:line )?\d+: )?(?P<key2>[\w.-]{1,60}): (?:command )?not found
  command: '\b(?:npx|bunx|pnpm|yarn)\b[^\n;&|]{0,200} {word}(?:\s|$)'
  title: {en: "The package where `{key}` was tried has no such script or installed program", zh: "尝试运行 `{key}` 的那个包中没有这个脚本或已安装的程序"}
  advice: {en: "See which package.json names it, and run it there once its dependencies are installed.", zh: 查看哪个 package.json 中有它，装好依赖后在那里运行。}
  remedies: [program, folder, install]
  repair: *npm-script-missing
  examples:
    match:
      - {command: pnpm vitest, output: 'ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command "vitest" not found', exit_code: 254, key: vitest}
      - {command: npx playwright test, output: "sh: playwright: command not found", exit_code: 127, key: playwright}
    no_match:
      - {command: playwright test, output: "sh: playwright: command not found", exit_code: 127}

- id: node-project-not-here
  class: command
  root_cause: wrong-directory
  severity: 2
  priority: 2
  needles: [package.json]
  pattern: |-
    ^npm (?:error|ERR!) enoent .{0,400}package\.json|ERR_PNPM_NO_(?:IMPORTER_MANIFEST_FOUND|PKG_MANIFEST)|^error Couldn't find a package\.json
  title:
    en: The package manager has failed here in a folder with no package.json
    zh: 包管理器曾在没有 package.json 的目录中运行而失败
  advice:
    en: Change to the package's folder in the same call, or pass `--prefix`.
    zh: 在同一次调用中切换到包所在的目录，或加上 `--prefix`。
  remedies: [folder]
  examples:
    match:
      - command: npm test
        output: "npm error code ENOENT\nnpm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open '/home/dev/shop/package.json'"
        exit_code: 254
    no_match:
      - {command: cat package.json, output: "cat: package.json: No such file or directory", exit_code: 1}

- id: npm-peer-conflict
  class: dependency
  root_cause: version-mismatch
  severity: 2
  priority: 1
  needles: [eresolve]
  pattern: '^npm (?:error|ERR!) (?:code )?ERESOLVE'
  title:
    en: npm cannot reconcile the peer dependencies
    zh: npm 无法满足相互冲突的 peer 依赖
  advice:
    en: Install from the lock file with `npm ci`, or align the versions.
    zh: 用 `npm ci` 按锁文件安装，或统一版本。
  examples:
    match:
      - command: npm install
        output: "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree"
        exit_code: 1
    no_match:
      - {command: npm install, output: npm warn ERESOLVE overriding peer dependency, exit_code: 0}

- id: lock-file-outdated
  class: dependency
  root_cause: package-management
  severity: 2
  priority: 1
  needles:
    - can only install
    - outdated_lockfile
    - lockfile needs to be updated
    - lockfile would have been
    - --locked was passed
    - changed significantly
    - "`--locked` was provided"
  pattern: '`npm ci` (?:command )?can only install|ERR_PNPM_OUTDATED_LOCKFILE|^error Your lockfile needs to be updated|YN0028: .{0,8}The lockfile would have been|^error: .{0,300}(?:--locked was passed|`--locked` was provided)|pyproject\.toml changed significantly since poetry\.lock'
  title:
    en: A frozen install fails when the lock file is missing or behind the manifest
    zh: 锁文件缺失或落后于清单时，冻结安装会失败
  advice:
    en: Refresh it with the project's package manager before a frozen install.
    zh: 先用项目的包管理器更新锁文件，再做锁定安装。
  remedies: [install]
  examples:
    match:
      - command: npm ci
        output: "npm error code EUSAGE\nnpm error The `npm ci` command can only install with an existing package-lock.json or"
        exit_code: 1
      - command: cargo build --locked
        output: "error: cannot create the lock file /home/dev/shop/Cargo.lock because --locked was passed to prevent this"
        exit_code: 101
    no_match:
      - {command: ./setup, output: you can only install one theme, exit_code: 1}

- id: wrong-package-manager
  class: dependency
  root_cause: project-convention
  severity: 2
  priority: 2
  needles: [unsupported url type, is configured to use, for installation in this project, '"packagemanager"']
  pattern: |-
    Unsupported URL Type "(?:workspace|catalog|link|patch):|This project is configured to use (?:pnpm|yarn|npm|bun)|Use "\w+(?: install)?" for installation in this project|^error This project's package\.json defines "packageManager"
  title: {en: The project uses another package manager, zh: 项目使用的是另一个包管理器}
  advice:
    en: Use the one that its lock file or `packageManager` field names.
    zh: 使用锁文件或 `packageManager` 字段指明的那一个。
  remedies: [launcher, program]
  tell: advice
  repair:
    where: repository
    change:
      en: "Name the package manager in `packageManager` of package.json, and give every command in AGENTS.md with it. What works today: {fix}."
      zh: "在 package.json 的 `packageManager` 中写明包管理器，并在 AGENTS.md 中用它给出所有命令。目前可行的做法：{fix}。"
    verify:
      en: "In a new worktree, the commands that AGENTS.md gives pass in their order."
      zh: "在新的工作树中，AGENTS.md 给出的命令按顺序都能通过。"
  examples:
    match:
      - command: npm i
        output: "npm error code EUNSUPPORTEDPROTOCOL\nnpm error Unsupported URL Type \"workspace:\": workspace:*"
        exit_code: 1
    no_match:
      - {command: ./status, output: logging is configured to use syslog, exit_code: 1}

- id: pnpm-workspace-root
  class: dependency
  root_cause: package-management
  severity: 1
  priority: 1
  needles: [adding_to_root]
  pattern: 'ERR_PNPM_ADDING_TO_ROOT'
  title:
    en: pnpm does not add to the workspace's root unasked
    zh: pnpm 默认不向工作区根目录添加依赖
  advice:
    en: Pass `--filter PACKAGE`, or `-w` for the root.
    zh: 加上 `--filter 包名`，或用 `-w` 指定根目录。
  remedies: ['option -w$|--workspace-root']
  tell: advice
  examples:
    match:
      - command: pnpm add zod
        output: " ERR_PNPM_ADDING_TO_ROOT  Running this command will add the dependency to the workspace root"
        exit_code: 1
    no_match:
      - {command: pnpm add -w zod, output: + zod 4.0.0, exit_code: 0}

- id: npm-no-such-version
  verdict: suspect
  class: dependency
  root_cause: version-mismatch
  severity: 1
  needles: [no matching version found, is not in this registry]
  pattern: |-
    No matching version found for (?P<key>@?[\w./-]+)@|^npm (?:error|ERR!) 404 +(?:The requested resource )?'(?P<key2>@?[\w./-]+)@
  title:
    en: The registry has no such release of `{key}`
    zh: 软件源中没有所要求的 `{key}` 版本
  advice:
    en: Check the name and versions with `npm view`; a private package needs its own registry.
    zh: 用 `npm view` 核对名称和版本；私有包需要配置对应的源。
  examples:
    match:
      - command: npm i left@9
        output: npm error notarget No matching version found for left@9.
        exit_code: 1
        key: left
    no_match:
      - {command: ./migrate, output: no matching version found, exit_code: 1}

- id: node-version-unsupported
  class: runtime
  root_cause: version-mismatch
  severity: 2
  environmental: true
  priority: 2
  needles:
    - ebadengine
    - engine "node" is incompatible
    - unsupported_engine
    - you are using node.js
    - node_module_version
  pattern: '^npm (?:error|ERR!) code EBADENGINE|The engine "node" is incompatible|ERR_PNPM_UNSUPPORTED_ENGINE|^You are using Node\.js [\d.]+\. .{0,80}(?:is required|requires)|NODE_MODULE_VERSION \d+\. This version of Node'
  title: {en: This Node version does not fit the project, zh: 当前 Node 版本与项目不匹配}
  advice:
    en: Switch to the version in .nvmrc or `engines`, then rebuild native modules.
    zh: 切换到 .nvmrc 或 `engines` 指定的版本，再重新编译原生模块。
  remedies: [activate]
  tell: title
  repair:
    where: machine
    change:
      en: "Have the version manager select the Node that the project names in shells without a terminal too: put its shims on PATH in `~/.zshenv` or `~/.profile`."
      zh: "让版本管理器在没有终端的 shell 中也选用项目指定的 Node：在 `~/.zshenv` 或 `~/.profile` 中把它的 shims 加入 PATH。"
    verify:
      en: "In a new session, `node --version` fits the project's `engines` or .nvmrc."
      zh: "在新会话中，`node --version` 符合项目的 `engines` 或 .nvmrc。"
  examples:
    match:
      - command: npm i
        output: "npm error code EBADENGINE\nnpm error engine Unsupported engine"
        exit_code: 1
    no_match:
      - {command: npm i, output: "npm warn EBADENGINE Unsupported engine {", exit_code: 0}

- id: node-legacy-openssl
  class: runtime
  root_cause: version-mismatch
  severity: 2
  priority: 2
  needles: [digital envelope routines]
  pattern: 'Error: error:0308010C:digital envelope routines::unsupported'
  title:
    en: The build uses a hash that Node 17 and later turn off
    zh: 构建用到了 Node 17 起默认禁用的哈希算法
  advice:
    en: Set `NODE_OPTIONS=--openssl-legacy-provider`, or use the project's older Node.
    zh: 设置 `NODE_OPTIONS=--openssl-legacy-provider`，或使用项目所需的旧版 Node。
  remedies: [variable NODE_OPTIONS=]
  tell: advice
  examples:
    match:
      - command: npm run build
        output: "Error: error:0308010C:digital envelope routines::unsupported"
        exit_code: 1
    no_match:
      - command: openssl enc -d -in a
        output: error:1C800064:digital envelope routines:bad decrypt
        exit_code: 1

- id: node-native-build
  class: build
  root_cause: build-setup
  severity: 2
  environmental: true
  needles: [gyp err!]
  pattern: '^(?:npm (?:error|ERR!) )?gyp ERR! (?:build|configure) error'
  title: {en: A native Node module does not compile here, zh: 原生 Node 模块无法在这里编译}
  advice:
    en: Use a Node version that it has binaries for, or install Python and a C++ compiler.
    zh: 改用它提供了预编译文件的 Node 版本，或安装 Python 和 C++ 编译器。
  tell: title
  examples:
    match:
      - {command: npm i, output: npm error gyp ERR! configure error, exit_code: 1}
    no_match:
      - {command: npm i, output: gyp info ok, exit_code: 0}

- id: node-heap-limit
  class: runtime
  root_cause: resource-limit
  severity: 2
  priority: 2
  needles: [heap out of memory]
  pattern: '^FATAL ERROR: .{0,120}JavaScript heap out of memory'
  title: {en: Node runs out of heap, zh: Node 的堆内存不足}
  advice:
    en: Set `NODE_OPTIONS=--max-old-space-size=4096`, or work on fewer files at once.
    zh: 设置 `NODE_OPTIONS=--max-old-space-size=4096`，或一次少处理一些文件。
  remedies: [variable NODE_OPTIONS=]
  tell: advice
  examples:
    match:
      - command: npm run build
        output: "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory"
        exit_code: 134
    no_match:
      - {command: git log --oneline, output: 1a2b3c4 Fix JavaScript heap out of memory, exit_code: 0}

- id: test-browser-missing
  class: dependency
  root_cause: missing-dependency
  severity: 2
  environmental: true
  priority: 2
  needles:
    - executable doesn't exist
    - could not find chrom
    - missing dependencies to run browsers
    - cypress binary is missing
  pattern: |-
    browserType\.launch\w*: Executable doesn't exist|Error: Could not find Chrom(?:e|ium)|Host system is missing dependencies to run browsers|the Cypress binary is missing
  title: {en: The browser for the tests is not installed, zh: 测试所需的浏览器未安装}
  advice:
    en: Run the tool's installer (`npx playwright install`), or point it at an installed browser.
    zh: 运行该工具的安装命令（`npx playwright install`），或指定已安装的浏览器。
  remedies: [install]
  tell: advice
  examples:
    match:
      - command: npx playwright test
        output: "    Error: browserType.launch: Executable doesn't exist at /home/dev/.cache/ms-playwright/chromium/chrome"
        exit_code: 1
    no_match:
      - {command: ./run, output: the executable doesn't exist yet, exit_code: 1}

- id: eslint-config-missing
  class: tooling
  root_cause: missing-configuration
  severity: 1
  priority: 1
  needles: [eslint couldn't find]
  pattern: |-
    ^ESLint couldn't find (?:an? |the )(?:eslint\.config|config)
  title:
    en: ESLint finds no configuration that it can use
    zh: ESLint 找不到可用的配置
  advice:
    en: Run the project's lint script, with its own ESLint version, from the package's folder.
    zh: 在包目录下运行项目的 lint 脚本，使用项目自带的 ESLint 版本。
  remedies: [folder]
  examples:
    match:
      - command: npx eslint .
        output: ESLint couldn't find an eslint.config.(js|mjs|cjs) file.
        exit_code: 2
    no_match:
      - {command: npx eslint ., output: "✖ 2 problems (2 errors, 0 warnings)", exit_code: 1}

- id: test-runner-finds-nothing
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 2
  key: program
  needles: [no tests found, no test files found, no tests were found]
  pattern: |-
    ^\s{0,4}(?:Error: )?No test(?:s| files) found(?:, exiting|:|\.?\s*$)|^No tests were found!!!
  title:
    en: "`{key}` has found no tests with the paths or options that it was given"
    zh: "`{key}` 按所给的路径或选项没有找到测试"
  advice:
    en: Run it from the package's folder, with the config and paths that its test script uses.
    zh: 在所属包的目录中运行，并使用其测试脚本所用的配置和路径。
  remedies: [folder, 'option --config|-c ']
  examples:
    match:
      - command: npx jest a.js
        output: "No tests found, exiting with code 1\nRun with `--passWithNoTests` to exit with code 0"
        exit_code: 1
    no_match:
      - command: ./audit
        output: no tests found for 2 modules
        exit_code: 1

- id: pnpm-passes-dashes
  verdict: suspect
  class: command
  root_cause: command-usage
  severity: 2
  priority: 1
  needles: [no test]
  pattern: '^\s{0,4}(?:Error: )?No test(?:s| files) found'
  command: '\bpnpm [^\n;&|]{1,200} -- -'
  title: {en: "pnpm hands `--` on to a script, so the test runner takes the options after it for paths", zh: "pnpm 会把 `--` 传给脚本，测试运行器因此把其后的选项当作路径"}
  advice: {en: Leave out the `--`., zh: 去掉 `--`。}
  remedies: [drop]
  tell: advice
  examples:
    match:
      - {command: pnpm test -- --testNamePattern total, output: "No tests found, exiting with code 1", exit_code: 1}
    no_match:
      - {command: npm test -- --testNamePattern total, output: "No tests found, exiting with code 1", exit_code: 1}

- id: jest-cannot-parse
  verdict: suspect
  class: build
  root_cause: build-setup
  severity: 2
  needles: [jest encountered]
  pattern: |-
    ^\s{0,8}Jest encountered an unexpected token
  title:
    en: Jest cannot parse TypeScript, JSX or a module without the project's config
    zh: 缺少项目配置时，Jest 无法解析 TypeScript、JSX 或 ES 模块
  advice:
    en: Use the project's test script, from the folder that holds its Jest config.
    zh: 在 Jest 配置所在的目录中使用项目的测试脚本。
  remedies: [launcher, program, folder]
  examples:
    match:
      - command: npx jest
        output: "  ● Test suite failed to run\n\n    Jest encountered an unexpected token"
        exit_code: 1
    no_match:
      - command: npx jest
        output: Jest encountered 2 open handles
        exit_code: 1

- id: workspace-unknown
  class: command
  root_cause: command-usage
  severity: 1
  needles: [no workspaces found, no projects matched]
  pattern: |-
    ^npm (?:error|ERR!) No workspaces found|^No projects matched the filters
  title:
    en: A workspace filter has matched no package here
    zh: 工作区过滤条件在这里没有匹配到任何包
  advice:
    en: Use the `name` in the package's package.json, or its path.
    zh: 使用该包 package.json 中的 `name`，或它的路径。
  examples:
    match:
      - command: npm test -w web
        output: "npm error No workspaces found:\nnpm error   --workspace=web"
        exit_code: 1
    no_match:
      - command: ./sync
        output: 'warning: no workspaces found for this account'
        exit_code: 1

- id: tsconfig-not-here
  verdict: suspect
  class: build
  root_cause: wrong-directory
  severity: 1
  needles: [error ts505]
  pattern: |-
    ^error TS505[78]: 
  title:
    en: "`tsc` has failed here at a path with no tsconfig.json"
    zh: "`tsc` 曾因所给路径没有 tsconfig.json 而失败"
  advice:
    en: Run `tsc` from the package's folder, or give `-p` its config.
    zh: 在所属包的目录中运行 `tsc`，或用 `-p` 指定它的配置。
  remedies: [folder]
  examples:
    match:
      - command: npx tsc -p web
        output: 'error TS5058: The specified path does not exist: ''/home/dev/shop/web''.'
        exit_code: 1
    no_match:
      - command: npx tsc
        output: 'error TS5055: Cannot write file ''a.js'' because it would overwrite input file.'
        exit_code: 1

- id: node-modules-missing
  class: dependency
  root_cause: missing-dependency
  severity: 2
  priority: 3
  needles: [node_modules missing, node_modules state file]
  pattern: "package\\.json exists, but node_modules missing|Couldn't find the node_modules state file"
  title: {en: A fresh checkout or worktree has no node_modules, zh: 新检出的目录或工作树中没有 node_modules}
  advice: {en: Install the dependencies with the project's package manager before running a script., zh: 运行脚本之前，先用项目的包管理器安装依赖。}
  remedies: [install]
  tell: advice
  repair: &node-modules-missing
    where: repository
    change:
      en: "Install the lock file's dependencies in whatever makes a worktree, and name that command first in AGENTS.md. What works today: {fix}."
      zh: "在创建工作树的流程中安装锁文件里的依赖，并把该命令写在 AGENTS.md 的最前面。目前可行的做法：{fix}。"
    verify:
      en: "In a new worktree, the commands that AGENTS.md gives pass in their order."
      zh: "在新的工作树中，AGENTS.md 给出的命令按顺序都能通过。"
  examples:
    match:
      - command: pnpm test
        output: "sh: 1: vitest: not found\n WARN   Local package.json exists, but node_modules missing, did you mean to install?"
        exit_code: 1
    no_match:
      - {command: ./audit, output: "license in node_modules missing", exit_code: 1}

- id: script-program-missing
  class: dependency
  root_cause: missing-dependency
  severity: 2
  priority: 2
  group: node-modules-missing
  needles: [not found]
  pattern: |-
    (?:sh: (?:(?:line )?\d+: )?|command not found: )(?P<word>tsc|tsx|tsup|jest|vitest|mocha|eslint|prettier|biome|oxlint|turbo|nx|next|vite|astro|nest|webpack|rollup|esbuild|playwright|lint-staged|cross-env|rimraf)(?:: (?:command )?not found)?$
  command: '\A(?![\s\S]*(?:^|[\s;&|]){word}(?:\s|$))'  # a script called it, and not the agent
  title: {en: Package scripts do not find their programs in a checkout whose dependencies are not installed, zh: 在未安装依赖的检出目录中，包脚本找不到它们所需的程序}
  advice: {en: Install the dependencies with the project's package manager before running a script., zh: 运行脚本之前，先用项目的包管理器安装依赖。}
  remedies: [install]
  tell: advice
  repair: *node-modules-missing
  examples:
    match:
      - {command: npm test, output: "> shop@1.0.0 test\n> jest\n\nsh: 1: jest: not found", exit_code: 127}
    no_match:
      - {command: jest, output: "bash: line 1: jest: command not found", exit_code: 127}

- id: node-build-output-stale
  verdict: suspect
  class: build
  root_cause: build-setup
  severity: 2
  priority: 1
  needles: [not found in module, does not provide an export]
  pattern: |-
    SyntaxError: (?:Export named '\w+' not found in module|The requested module) '(?![^']{0,300}node_modules)[^']{0,300}[\\/](?:dist|build)[\\/]
  title: {en: "Code here imports build output, which can be older than its sources", zh: 这里的代码会导入构建产物，而它可能比源码旧}
  advice: {en: Build the imported package again when an export is missing., zh: 缺少某个导出时，重新构建被导入的包。}
  remedies: [build]
  tell: advice
  tell_after: 2
  repair: *node-build-output-missing
  examples:
    match:
      - {command: bun cli.ts, output: "SyntaxError: Export named 'total' not found in module '/shop/core/dist/index.js'.", exit_code: 1}
    no_match:
      - {command: bun cli.ts, output: "SyntaxError: Export named 'total' not found in module '/shop/src/cart.ts'.", exit_code: 1}

- id: workspace-not-built
  class: build
  root_cause: build-setup
  severity: 2
  priority: 2
  needles: [failed to resolve entry for package, has not been built from source]
  pattern: 'Failed to resolve entry for package "|error TS6305: Output file .{1,300} has not been built'
  title: {en: The workspace's packages import one another's build output, zh: 工作区中的包引用的是彼此的构建产物}
  advice: {en: Build the packages that one depends on before testing it., zh: 测试某个包之前，先构建它依赖的包。}
  remedies: [build]
  tell: advice
  repair: *node-build-output-missing
  examples:
    match:
      - command: pnpm test
        output: 'Error: Failed to resolve entry for package "@shop/core". The package may have incorrect main/module/exports specified in its package.json.'
        exit_code: 1
    no_match:
      - {command: ./resolve, output: failed to resolve entry for package 3, exit_code: 1}

- id: typescript-package-missing
  verdict: suspect
  class: build
  root_cause: build-setup
  severity: 2
  needles: [ts2307]
  pattern: "error TS2307: Cannot find module '(?P<key>@[\\w.-]+/[\\w.-]+|\\w[\\w.-]*)"
  title:
    en: The type check fails where it cannot find `{key}`
    zh: 找不到 `{key}` 时类型检查会失败
  advice: {en: "Install the dependencies, and build the workspace's own packages.", zh: 安装依赖，并构建工作区自己的包。}
  remedies: [install, build, generate]
  examples:
    match:
      - command: npx tsc --noEmit
        output: "src/a.ts(1,20): error TS2307: Cannot find module '@shop/core' or its corresponding type declarations."
        exit_code: 2
        key: "@shop/core"
    no_match:
      - command: npx tsc --noEmit
        output: "src/a.ts(1,20): error TS2307: Cannot find module './b' or its corresponding type declarations."
        exit_code: 2
