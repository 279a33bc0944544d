# .NET, Ruby, PHP, system packages and databases.

- id: dotnet-which-project
  class: build
  root_cause: wrong-directory
  severity: 2
  needles: [msb1003, msb1011, find a project to run]
  pattern: |-
    error MSB10(?:03|11): |^Couldn't find a project to run
  title:
    en: dotnet must be told which project or solution to use
    zh: 需要告诉 dotnet 使用哪个项目或解决方案
  advice:
    en: Pass the path of the .sln or .csproj.
    zh: 传入 .sln 或 .csproj 的路径。
  remedies: [folder]
  tell: advice
  examples:
    match:
      - command: dotnet build
        output: "MSBUILD : error MSB1003: Specify a project or solution file."
        exit_code: 1
    no_match:
      - {command: dotnet build, output: "a.cs(3,1): error CS1002: ; expected", exit_code: 1}

- id: dotnet-sdk-mismatch
  class: build
  root_cause: version-mismatch
  severity: 2
  environmental: true
  needles: [netsdk1045, compatible .net sdk, install or update .net]
  pattern: 'error NETSDK1045|A compatible \.NET SDK was not found|^You must install or update \.NET'
  title: {en: The project needs another .NET version, zh: 项目需要另一个版本的 .NET}
  advice:
    en: Compare `dotnet --list-sdks` with global.json and the target framework.
    zh: 对照 `dotnet --list-sdks` 检查 global.json 和目标框架。
  tell: title
  examples:
    match:
      - command: dotnet test
        output: You must install or update .NET to run this application.
        exit_code: 150
    no_match:
      - command: dotnet build
        output: "warning NETSDK1138: The target framework is out of support"
        exit_code: 0

- id: dotnet-not-restored
  class: dependency
  root_cause: missing-dependency
  severity: 2
  needles: [netsdk1004]
  pattern: 'error NETSDK1004'
  title: {en: The NuGet packages are not restored, zh: 尚未还原 NuGet 包}
  advice:
    en: Run `dotnet restore`, or leave out `--no-restore`.
    zh: 运行 `dotnet restore`，或去掉 `--no-restore`。
  remedies: [install]
  examples:
    match:
      - command: dotnet build --no-restore
        output: "Sdk.targets(266,5): error NETSDK1004: Assets file 'obj/project.assets.json' not found."
        exit_code: 1
    no_match:
      - {command: dotnet restore, output: All projects are up-to-date for restore., exit_code: 0}

- id: ruby-gems-missing
  class: dependency
  root_cause: missing-dependency
  severity: 2
  needles:
    - bundler::gemnotfound
    - cannot load such file
    - in locally installed gems
    - you have already activated
    - "bundler: command not found"
  pattern: '\(Bundler::GemNotFound\)|cannot load such file -- \w[\w/-]* \(LoadError\)|^Could not find .{1,300} in locally installed gems|You have already activated .{1,80}, but your Gemfile|^bundler: command not found'
  title: {en: Ruby cannot load the project's gems, zh: Ruby 无法加载项目的 gem}
  advice:
    en: Run `bundle install`, then prefix commands with `bundle exec`.
    zh: 先运行 `bundle install`，再在命令前加 `bundle exec`。
  remedies: [install, launcher]
  tell: advice
  tell_after: 2
  examples:
    match:
      - command: ruby app.rb
        output: "app.rb:1:in `require': cannot load such file -- sinatra (LoadError)"
        exit_code: 1
    no_match:
      - command: ruby app.rb
        output: "app.rb:1:in `require_relative': cannot load such file -- /home/dev/shop/crat (LoadError)"
        exit_code: 1

- id: composer-not-installed
  class: dependency
  root_cause: missing-dependency
  severity: 2
  needles: [vendor/autoload.php]
  pattern: |-
    Failed opening required '[^']{0,300}vendor/autoload\.php'
  title: {en: Composer's packages are not installed, zh: 尚未安装 Composer 依赖}
  advice: {en: Run `composer install`., zh: 运行 `composer install`。}
  remedies: [install]
  examples:
    match:
      - command: php artisan test
        output: "PHP Fatal error:  Uncaught Error: Failed opening required '/home/dev/shop/vendor/autoload.php'"
        exit_code: 255
    no_match:
      - {command: composer install, output: Generating vendor/autoload.php, exit_code: 0}

- id: apt-package-unknown
  class: dependency
  root_cause: package-management
  severity: 2
  environmental: true
  needles: [unable to locate package, no installation candidate, 无法定位软件包]
  pattern: |-
    ^E: (?:Unable to locate package|Package '\S+' has no installation candidate|无法定位软件包)
  title: {en: apt does not know the package, zh: apt 找不到该软件包}
  advice:
    en: Run `apt-get update` first, then check the name with `apt-cache search`.
    zh: 先运行 `apt-get update`，再用 `apt-cache search` 核对包名。
  remedies: [install]
  examples:
    match:
      - {command: apt-get install -y jq, output: "E: Unable to locate package jq", exit_code: 100}
    no_match:
      - {command: ./track 12, output: unable to locate package 12 in the depot, exit_code: 1}

- id: package-manager-locked
  verdict: suspect
  class: dependency
  root_cause: resource-busy
  severity: 1
  environmental: true
  needles: [could not get lock]
  pattern: '^E: Could not get lock /var/'
  title: {en: Another process holds apt's lock, zh: apt 的锁被其他进程占用}
  advice:
    en: Wait for it with `-o DPkg::Lock::Timeout=120`; do not delete the lock.
    zh: 用 `-o DPkg::Lock::Timeout=120` 等待；不要删除锁文件。
  examples:
    match:
      - command: apt-get install -y jq
        output: "E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 812 (apt-get)"
        exit_code: 100
    no_match:
      - {command: ./worker, output: "could not get lock, retrying", exit_code: 0}

- id: database-not-migrated
  verdict: suspect
  class: runtime
  root_cause: missing-configuration
  severity: 2
  needles: [no such table, does not exist, doesn't exist, pendingmigration, not up to date]
  pattern: |-
    (?:Error|SQLITE_ERROR|in prepare).{0,40}no such table: |(?:error|UndefinedTable).{0,12}(?:relation|database) "[\w.]+" does not exist|FATAL: +database "\w+" does not exist|Table '[\w.]+' doesn't exist|ActiveRecord::PendingMigrationError|Target database is not up to date
  title:
    en: A query has failed here on a database that lacks the table
    zh: 查询曾因数据库中没有该表而失败
  advice:
    en: Run the project's migrations or set-up first, and check which database is in use.
    zh: 先运行项目的迁移或初始化，并确认连接的是哪个数据库。
  remedies: [generate]
  examples:
    match:
      - {command: python3 report.py, output: "sqlite3.OperationalError: no such table: orders", exit_code: 1}
    no_match:
      - {command: python3 report.py, output: "sqlite3.OperationalError: no such column: totl", exit_code: 1}

- id: database-locked
  verdict: suspect
  class: runtime
  root_cause: resource-busy
  severity: 1
  needles: [database is locked]
  pattern: '(?:Error|SQLITE_BUSY).{0,40}database is locked'
  title: {en: Another process holds the SQLite database, zh: SQLite 数据库被其他进程占用}
  advice:
    en: Close the other connection, set a busy timeout, or work on a copy.
    zh: 关闭其他连接、设置等待超时，或在副本上操作。
  examples:
    match:
      - {command: python3 seed.py, output: "sqlite3.OperationalError: database is locked", exit_code: 1}
    no_match:
      - {command: ./status, output: the database is locked for the night, exit_code: 0}

- id: perl-module-missing
  class: dependency
  root_cause: missing-dependency
  severity: 2
  needles: [in @inc]
  pattern: |-
    ^Can't locate (?P<key>[\w/]{1,100})\.pm in @INC
  title:
    en: Perl cannot load `{key}`
    zh: Perl 无法加载 `{key}`
  advice:
    en: Add the project's folder with `-I`, or install the module.
    zh: 用 `-I` 加入项目目录，或安装该模块。
  remedies: [install, 'option -I|-l$', variable PERL5LIB=]
  tell: title
  tell_after: 2
  examples:
    match:
      - command: perl feed.pl
        output: 'Can''t locate Feed.pm in @INC (you may need to install the Feed module) (@INC contains: /etc/perl) at feed.pl line 1.'
        exit_code: 2
        key: Feed
    no_match:
      - command: perl a.pl
        output: 3 folders in @INC
        exit_code: 1

- id: php-memory-limit
  class: runtime
  root_cause: resource-limit
  severity: 2
  environmental: true
  needles: [allowed memory size]
  pattern: |-
    Fatal error: +Allowed memory size of \d+ bytes exhausted
  title:
    en: PHP's memory limit is too low for this
    zh: PHP 的内存上限不够用
  advice:
    en: Run it with `php -d memory_limit=1G`.
    zh: 用 `php -d memory_limit=1G` 运行。
  tell: advice
  examples:
    match:
      - command: php bin/thumbs.php
        output: 'Fatal error: Allowed memory size of 16777216 bytes exhausted (tried to allocate 40001536 bytes) in /home/dev/blog/bin/thumbs.php on line 1'
        exit_code: 255
    no_match:
      - command: php info.php
        output: 'allowed memory size: 128M'
        exit_code: 1

- id: php-extension-missing
  class: dependency
  root_cause: missing-dependency
  severity: 2
  environmental: true
  needles: [missing from your system, could not find driver]
  pattern: |-
    \bext-(?P<key>\w+) .{0,60}missing from your system|could not find (?P<key2>driver)
  title:
    en: PHP lacks an extension ({key})
    zh: PHP 缺少扩展（{key}）
  advice:
    en: See `php -m`, and install or enable the extension.
    zh: 用 `php -m` 查看，然后安装或启用该扩展。
  remedies: [install]
  tell: title
  examples:
    match:
      - command: composer install
        output: '    - Root composer.json requires PHP extension ext-intl * but it is missing from your system.'
        exit_code: 2
        key: intl
    no_match:
      - command: ./check
        output: a font is missing from your system
        exit_code: 1

- id: xcode-scheme-missing
  class: build
  root_cause: project-convention
  severity: 2
  priority: 1
  needles: [does not contain a scheme]
  pattern: '^xcodebuild: error: .{1,200} does not contain a scheme named "(?P<key>[^"]{1,60})"'
  title: {en: "The Xcode project has no scheme `{key}`", zh: "Xcode 项目中没有 scheme `{key}`"}
  advice: {en: List the schemes with `xcodebuild -list`., zh: 用 `xcodebuild -list` 列出 scheme。}
  remedies: [option -scheme]
  tell: advice
  examples:
    match:
      - command: xcodebuild test -scheme ShopTests
        output: 'xcodebuild: error: The project named "Shop" does not contain a scheme named "ShopTests". The "-list" option can be used to find the names of the schemes in the project.'
        exit_code: 65
        key: ShopTests
    no_match:
      - {command: ./check-url, output: the address does not contain a scheme, exit_code: 1}
