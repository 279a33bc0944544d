# C and C++ compilers, make, CMake and pkg-config.

- id: header-missing
  verdict: suspect
  class: build
  root_cause: missing-dependency
  severity: 2
  priority: 1
  needles: [fatal error]
  pattern: |-
    fatal error: (?:(?P<key>[\w./+-]{1,120}): (?:No such file or directory|没有那个文件)|'(?P<key2>[\w./+-]{1,120})' file not found)|fatal error C1083: .{1,40}?['“](?P<key3>[\w./+-]{1,120})['”]
  title: {en: "The compiler cannot find `{key}`", zh: "编译器找不到 `{key}`"}
  advice:
    en: Build through the project's build system, add the folder with `-I`, or install the development package.
    zh: 通过项目的构建系统编译，用 `-I` 加入目录，或安装对应的开发包。
  remedies: [install, option -I]
  examples:
    match:
      - command: gcc a.c
        output: "a.c:1:10: fatal error: zz/q.h: No such file or directory\ncompilation terminated."
        exit_code: 1
        key: zz/q.h
    no_match:
      - {command: gcc, output: "gcc: fatal error: no input files", exit_code: 1}

- id: link-library-missing
  class: build
  root_cause: missing-dependency
  severity: 2
  priority: 2
  group: native-library
  needles: [cannot find -l, library not found, "ld: library", unable to find library, lnk1181, lnk1104]
  pattern: |-
    (?:ld|lld|ld\.\w+)(?:\.exe)?: (?:error: )?(?:cannot find -l|library not found for -l|unable to find library -l|library ')(?P<key>[\w+.-]+)|LNK1(?:181|104): .{1,40}?['“](?P<key2>[\w+.-]+)\.lib
  title:
    en: The linker cannot find the library `{key}`
    zh: 链接器找不到 `{key}` 库
  advice:
    en: Install its development package, or add its folder with `-L`.
    zh: 安装它的开发包，或用 `-L` 加入所在目录。
  remedies: [install, option -L, 'variable \w+_PATH=']
  examples:
    match:
      - command: gcc b.c -lzz
        output: "/usr/bin/ld: cannot find -lzz: No such file or directory\ncollect2: error: ld returned 1 exit status"
        exit_code: 1
        key: zz
    no_match:
      - {command: ./shop, output: library not found in the catalogue, exit_code: 1}

- id: link-flag-missing
  verdict: suspect
  class: build
  root_cause: build-setup
  severity: 2
  priority: 1
  needles: [undefined reference to, undefined symbols for architecture, lnk2019]
  pattern: |-
    : undefined reference to [`'‘]|^Undefined symbols for architecture|error LNK2019
  title: {en: The link lacks a library or a source file, zh: 链接时缺少库或源文件}
  advice:
    en: Use the project's build system, or list every source and then the libraries (`-lm`, `-pthread`).
    zh: 使用项目的构建系统，或先列出全部源文件再列出库（`-lm`、`-pthread`）。
  remedies: [option -l|-pthread]
  examples:
    match:
      - command: gcc b.c
        output: "b.c:(.text+0x1f): undefined reference to `cos'\ncollect2: error: ld returned 1 exit status"
        exit_code: 1
    no_match:
      - {command: make docs, output: "warning, undefined reference to section 4", exit_code: 0}

- id: language-standard
  class: build
  root_cause: build-setup
  severity: 2
  priority: 2
  needles: [only available, -std=, "/std:c++"]
  pattern: |-
    note: .{1,120} is only available from C\+\+\d+ onwards|(?:error|note): .{1,160}only available with ['‘]?-std=|error: #error .{0,200}C\+\+ ?\d\d|error C\d+: .{0,200}/std:c\+\+
  also: '\berror\b'
  title:
    en: The code needs a newer language standard than the default
    zh: 代码需要比默认值更新的语言标准
  advice:
    en: Pass the project's standard, such as `-std=c++20`.
    zh: 指定项目所用的标准，例如 `-std=c++20`。
  remedies: [option -std=]
  tell: advice
  examples:
    match:
      - command: g++ -c c.cpp
        output: "c.cpp:2:6: error: ‘optional’ in namespace ‘std’ does not name a template type\nc.cpp:2:1: note: ‘std::optional’ is only available from C++17 onwards"
        exit_code: 1
    no_match:
      - command: make
        output: "g++ -std=c++17 -c a.cpp\na.cpp:3:5: error: ‘x’ was not declared in this scope"
        exit_code: 2

- id: compiler-missing
  class: build
  root_cause: missing-dependency
  severity: 2
  environmental: true
  priority: 2
  needles:
    - linker `
    - compiler could be found
    - c compiler
    - visual c++
    - invalid active developer path
    - "error: command '"
  pattern: |-
    ^error: linker `[\w.+-]+` not found|No CMAKE_\w+_COMPILER could be found|no acceptable C compiler found|Microsoft Visual C\+\+ [\d.]+ (?:or greater )?is required|xcrun: error: invalid active developer path|error: command '[\w./+-]*(?:gcc|cc|g\+\+|clang)' failed: No such file|cgo: C compiler "[\w.+-]+" not found
  title: {en: No C compiler or linker is installed, zh: 没有安装 C 编译器或链接器}
  advice:
    en: Use a prebuilt package, or install the platform's build tools.
    zh: 使用预编译的包，或安装本平台的构建工具。
  remedies: [install]
  tell: title
  examples:
    match:
      - {command: cargo build, output: "error: linker `cc` not found", exit_code: 101}
    no_match:
      - {command: cmake -B build, output: -- The C compiler identification is GNU 12.2.0, exit_code: 0}

- id: native-package-missing
  class: build
  root_cause: missing-dependency
  severity: 2
  priority: 2
  group: native-library
  needles:
    - configuration file provided by
    - could not find
    - no package '
    - pkg-config search path
    - required by crate
  pattern: |-
    Could not find a package configuration file provided by "(?P<key>[\w+.-]+)|^ {2}(?-i:Could NOT find) (?P<key2>[\w+.-]+)|^\s{0,8}No package '(?P<key3>[\w+.-]+)' found|^\s{0,8}Package (?P<key4>[\w+.-]+) was not found in the pkg-config|The system library `(?P<key5>[\w+.-]+)` required by crate
  unless: '^-- Configuring done'
  title:
    en: The build cannot find the library `{key}`
    zh: 构建找不到 `{key}` 库
  advice:
    en: Install its development package, or set CMAKE_PREFIX_PATH or PKG_CONFIG_PATH.
    zh: 安装它的开发包，或设置 CMAKE_PREFIX_PATH 或 PKG_CONFIG_PATH。
  remedies: [install, option -L, 'variable \w+_PATH=']
  examples:
    match:
      - command: cmake -B build
        output: "CMake Error at CMakeLists.txt:3 (find_package):\n  Could not find a package configuration file provided by \"Zork\" with any of"
        exit_code: 1
        key: Zork
    no_match:
      - command: cmake -B build
        output: "-- Could NOT find Doxygen (missing: DOXYGEN_EXECUTABLE)\n-- Configuring done"
        exit_code: 0

- id: makefile-not-here
  class: build
  root_cause: wrong-directory
  severity: 2
  priority: 1
  needles: [no makefile found, 找不到 makefile, does not appear to contain cmakelists]
  pattern: '^g?make(?:\[\d+\])?: \*\*\* (?:No targets specified and no makefile|没有指明目标并且找不到)|^CMake Error: The source directory .{1,300} does not appear to contain CMakeLists'
  title:
    en: A build has failed here in a folder with no Makefile or CMakeLists.txt
    zh: 构建曾在没有 Makefile 或 CMakeLists.txt 的目录中运行而失败
  advice:
    en: Configure the project first, or name its folder (`make -C DIR`, `cmake -S DIR`).
    zh: 先配置项目，或指定目录（`make -C 目录`、`cmake -S 目录`）。
  remedies: [folder, generate]
  examples:
    match:
      - {command: make, output: "make: *** No targets specified and no makefile found.  Stop.", exit_code: 2}
    no_match:
      - {command: make, output: "make: Nothing to be done for 'all'.", exit_code: 0}

- id: make-target-missing
  class: build
  root_cause: project-convention
  severity: 2
  priority: 1
  needles: [no rule to make target, 没有规则可制作目标, unknown target, does not contain recipe]
  pattern: |-
    ^g?make: \*\*\* (?:No rule to make target [`']|没有规则可制作目标“)(?P<key>[\w:-]+)['”][.。]|^ninja: error: unknown target '(?P<key2>[\w:-]+)|^error: Justfile does not contain recipe `(?P<key3>[\w:-]+)
  title: {en: "There is no build target `{key}` here", zh: "这里没有构建目标 `{key}`"}
  advice:
    en: Read the build file for its targets, and check the folder.
    zh: 查看构建文件中有哪些目标，并确认所在目录。
  remedies: [program, folder]
  repair:
    where: repository
    change:
      en: "Add a target `{key}` to the build file, which depends on the target that does that job. What works today: {fix}."
      zh: "在构建文件中加入目标 `{key}`，让它依赖真正做这件事的目标。目前可行的做法：{fix}。"
    verify:
      en: "In a new session, the failing call passes as it is."
      zh: "在新会话中，原先失败的调用不加改动即可通过。"
  examples:
    match:
      - command: make test
        output: "make: *** No rule to make target 'test'.  Stop."
        exit_code: 2
        key: test
    no_match:
      - command: make
        output: "make: *** No rule to make target 'new.c', needed by 'new.o'.  Stop."
        exit_code: 2

- id: makefile-needs-tabs
  class: build
  root_cause: project-convention
  severity: 1
  needles: [missing separator]
  pattern: '^\S{1,200}:\d+: \*\*\* missing separator'
  title: {en: Makefile recipes must start with a tab, zh: Makefile 的命令行必须以制表符开头}
  advice: {en: Indent recipe lines with a real tab., zh: 用真正的制表符缩进命令行。}
  examples:
    match:
      - {command: make, output: "Makefile:2: *** missing separator.  Stop.", exit_code: 2}
    no_match:
      - {command: ./parse a.csv, output: "row 3: missing separator", exit_code: 1}

- id: cmake-not-configured
  class: build
  root_cause: build-setup
  severity: 2
  needles: [could not load cache, is not a directory, loading 'build.ninja', not a cmake build directory]
  pattern: |-
    ^Error: (?:could not load cache|\S{1,300} is not a directory|not a CMake build directory)|^ninja: error: loading 'build\.ninja'
  command: '\b(?:cmake|ninja)\b'
  title: {en: The build folder is not configured yet, zh: 构建目录尚未配置}
  advice: {en: Run `cmake -S . -B build` first., zh: 先运行 `cmake -S . -B build`。}
  remedies: [generate, build]
  examples:
    match:
      - {command: cmake --build build, output: "Error: /home/dev/shop/build is not a directory", exit_code: 1}
    no_match:
      - {command: ./pack out, output: "Error: out is not a directory", exit_code: 1}

- id: cmake-stale-cache
  class: build
  root_cause: build-setup
  severity: 2
  needles: [is different than the directory, does not match the]
  pattern: '^CMake Error: .{0,400}(?:is different than the directory|does not match the source)|^Does not match the generator used previously'
  title:
    en: CMake's cache comes from another folder or generator
    zh: CMake 缓存来自其他目录或生成器
  advice:
    en: Configure into a new build folder.
    zh: 在新的构建目录中重新配置。
  examples:
    match:
      - command: cmake -B build
        output: "CMake Error: The current CMakeCache.txt directory /home/dev/shop/build/CMakeCache.txt is different than the directory /ci/build where CMakeCache.txt was created."
        exit_code: 1
    no_match:
      - {command: ./verify, output: the hash does not match the source, exit_code: 1}

- id: cmake-version
  class: build
  root_cause: version-mismatch
  severity: 2
  environmental: true
  needles: [or higher is required, has been removed from cmake]
  pattern: '^\s{0,8}(?:CMake [\d.]+ or higher is required|Compatibility with CMake < [\d.]+ has been removed)'
  title:
    en: This CMake version does not fit the project
    zh: 当前 CMake 版本与项目不匹配
  advice:
    en: Use a fitting CMake; for an old project pass `-DCMAKE_POLICY_VERSION_MINIMUM=3.5`.
    zh: 使用合适的 CMake；旧项目可加上 `-DCMAKE_POLICY_VERSION_MINIMUM=3.5`。
  remedies: [option -DCMAKE_POLICY]
  tell: title
  examples:
    match:
      - command: cmake -B build
        output: "  CMake 9.10 or higher is required.  You are running version 3.25.1"
        exit_code: 1
    no_match:
      - {command: ./signup, output: age 18 or higher is required, exit_code: 1}
