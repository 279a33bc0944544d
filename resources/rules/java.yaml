# The JDK, Maven and Gradle.

- id: java-home
  class: runtime
  root_cause: runtime-resolution
  severity: 2
  environmental: true
  priority: 2
  needles: [java_home, unable to locate a java runtime, no compiler is provided]
  pattern: '^(?:ERROR: |The )JAVA_HOME (?:is (?:not set|set to an invalid)|environment variable is not defined correctly|not found)|Unable to locate a Java Runtime|No compiler is provided in this environment'
  title: {en: JAVA_HOME does not point at a JDK, zh: JAVA_HOME 没有指向 JDK}
  advice:
    en: Set JAVA_HOME to an installed JDK in the same call.
    zh: 在同一次调用中把 JAVA_HOME 设为已安装的 JDK。
  remedies: [variable JAVA_HOME=, activate]
  tell: advice
  repair:
    where: machine
    change:
      en: "Export JAVA_HOME with an installed JDK's folder in `~/.zshenv` or `~/.profile`."
      zh: "在 `~/.zshenv` 或 `~/.profile` 中把 JAVA_HOME 导出为已安装的 JDK 目录。"
    verify:
      en: "In a new session, the failing call passes as it is."
      zh: "在新会话中，原先失败的调用不加改动即可通过。"
  examples:
    match:
      - command: mvn test
        output: "The JAVA_HOME environment variable is not defined correctly,\nthis environment variable is needed to run this program."
        exit_code: 1
    no_match:
      - {command: env, output: JAVA_HOME=/usr/lib/jvm/default, exit_code: 0}

- id: java-version-mismatch
  class: build
  root_cause: version-mismatch
  severity: 2
  environmental: true
  priority: 2
  needles:
    - release version
    - invalid target release
    - invalid source release
    - unsupportedclassversion
    - class file major version
    - no longer supported
    - has wrong version
    - 发行版
    - cannot find a java installation
    - requires java
  pattern: 'release version \d+ not supported|invalid (?:target|source) release: |java\.lang\.UnsupportedClassVersionError|Unsupported class file major version|Source option \d+ is no longer supported|class file has wrong version|不支持发行版本|无效的(?:目标|源)发行版|Cannot find a Java installation on your machine|plugin requires Java \d+ to run'
  title: {en: The project needs another JDK version, zh: 项目需要另一个版本的 JDK}
  advice:
    en: Set JAVA_HOME to the JDK that the build file names.
    zh: 把 JAVA_HOME 设为构建文件指定的 JDK。
  remedies: [variable JAVA_HOME=, activate]
  tell: advice
  examples:
    match:
      - {command: javac --release 99 A.java, output: "error: release version 99 not supported", exit_code: 2}
    no_match:
      - {command: mvn package, output: "[INFO] Building release version 2", exit_code: 0}

- id: maven-project-not-here
  class: build
  root_cause: wrong-directory
  severity: 2
  priority: 1
  needles: [no pom in this directory, does not contain a gradle build]
  pattern: |-
    there is no POM in this directory|^Directory '.{1,300}' does not contain a Gradle build
  title:
    en: Maven or Gradle has failed here in a folder with no build file
    zh: Maven 或 Gradle 曾在没有构建文件的目录中运行而失败
  advice:
    en: Change to the build's folder in the same call, or pass `-f` (Maven) or `-p` (Gradle).
    zh: 在同一次调用中切换到工程目录，或加上 `-f`（Maven）或 `-p`（Gradle）。
  remedies: [folder]
  examples:
    match:
      - command: mvn test
        output: "[ERROR] The goal you specified requires a project to execute but there is no POM in this directory (/home/dev/shop)."
        exit_code: 1
    no_match:
      - {command: mvn test, output: "[WARNING] The POM for a:b:jar:1 is missing", exit_code: 0}

- id: maven-dependency-unresolved
  class: dependency
  root_cause: missing-dependency
  severity: 2
  priority: -1
  needles: [could not resolve, could not be resolved, non-resolvable parent]
  pattern: '^\[(?:ERROR|FATAL)\] .{0,300}(?:Could not resolve dependencies|dependencies could not be resolved|Non-resolvable parent POM)|^\s{0,8}> Could not resolve all (?:files|dependencies|artifacts) for'
  title: {en: The build cannot resolve a dependency, zh: 构建无法解析某个依赖}
  advice:
    en: Build sibling modules too (`-pl MODULE -am`), and check the repository and offline settings.
    zh: 同时构建依赖的模块（`-pl 模块 -am`），并检查仓库和离线设置。
  remedies: [install, option -am]
  examples:
    match:
      - command: mvn -pl web test
        output: "[ERROR] Failed to execute goal on project web: Could not resolve dependencies for project shop:web:jar:1.0"
        exit_code: 1
    no_match:
      - {command: mvn test, output: Could not resolve placeholder 'port', exit_code: 1}

- id: maven-test-filter
  class: command
  root_cause: command-usage
  severity: 1
  needles: [no tests matching pattern, no tests were executed]
  pattern: '^\[ERROR\] .{0,300}(?:No tests matching pattern|No tests were executed!)'
  title:
    en: "`-Dtest` fails in modules that lack that test"
    zh: 在没有该测试的模块中 `-Dtest` 会报错
  advice:
    en: Select the module with `-pl`.
    zh: 用 `-pl` 选择模块。
  remedies: [option -Dsurefire]
  tell: advice
  examples:
    match:
      - command: mvn test -Dtest=CartTest
        output: '[ERROR] Failed to execute goal surefire:test on project core: No tests matching pattern "CartTest" were executed!'
        exit_code: 1
    no_match:
      - {command: pytest -k x, output: no tests were executed, exit_code: 5}

- id: powershell-splits-property
  class: shell
  root_cause: shell-dialect
  severity: 2
  environmental: true
  priority: 2
  needles: [unknown lifecycle phase ".]
  pattern: 'Unknown lifecycle phase "\.'
  title:
    en: PowerShell splits `-Da.b=c` at the dot
    zh: PowerShell 会在点号处拆开 `-Da.b=c`
  advice:
    en: "Quote the whole argument: `'-Da.b=c'`."
    zh: 给整个参数加引号：`'-Da.b=c'`。
  tell: advice
  examples:
    match:
      - tool: pwsh
        command: mvn package -Dmaven.test.skip=true
        output: '[ERROR] Unknown lifecycle phase ".test.skip=true". You must specify a valid lifecycle phase'
        exit_code: 1
    no_match:
      - {command: mvn tset, output: '[ERROR] Unknown lifecycle phase "tset".', exit_code: 1}

- id: gradle-task-missing
  class: build
  root_cause: project-convention
  severity: 2
  needles: [not found in, cannot locate tasks]
  pattern: |-
    ^(?:Task|Cannot locate tasks that match) '(?P<key>[\w:-]+)' (?:not found in|as )
  title: {en: "Gradle has no task `{key}`", zh: "Gradle 中没有 `{key}` 任务"}
  advice:
    en: List the tasks with `./gradlew tasks --all`.
    zh: 用 `./gradlew tasks --all` 列出任务。
  remedies: [program, folder]
  examples:
    match:
      - command: ./gradlew lint
        output: Task 'lint' not found in root project 'shop'.
        exit_code: 1
        key: lint
    no_match:
      - {command: ./todo done 4, output: item 4 not found in the list, exit_code: 1}

- id: java-classpath
  verdict: suspect
  class: runtime
  root_cause: build-setup
  severity: 2
  priority: 1
  needles: [load main class, noclassdeffounderror, does not exist, 无法加载主类, 程序包, no main manifest]
  pattern: '^Error: Could not find or load main class|^错误: 找不到或无法加载主类|java\.lang\.NoClassDefFoundError: |\.java:\d+: (?:error: package [\w.]+ does not exist|错误: 程序包[\w.]+不存在)|^no main manifest attribute'
  title: {en: Java's class path lacks a class or library, zh: Java 的类路径中缺少类或库}
  advice:
    en: Build and run through Maven or Gradle, or pass the full class path with `-cp`.
    zh: 通过 Maven 或 Gradle 构建和运行，或用 `-cp` 给出完整的类路径。
  examples:
    match:
      - {command: javac A.java, output: "A.java:1: error: package org.junit does not exist", exit_code: 1}
    no_match:
      - {command: java A, output: "java.io.IOException: a.txt does not exist", exit_code: 1}
