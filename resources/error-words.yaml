# How the learner reads an output, in regular expressions.

# Done to the whole output first, if it holds one of the texts: [texts, expression, replacement].
rewrites:
  - [[tool_use_error], '</?tool_use_error>', '']
  # pnpm, Bun and Turborepo put the package and its script before each line.
  - [['Scope: ', ERR_PNPM, 'Tasks: ', ': Exited with code'], '^(?:@?[\w.-]{1,40}/[\w./-]{1,60}[ :]|\w[\w-]{1,40}:)[a-z][\w:-]{0,30}: ', '']
  # PowerShell 7 spreads an error in a script over a table.
  - [['Line |'], '^([^:\n]{0,200}):.*\nLine \|\n(?: *\d+ \|.*\n)+(?: +\|[ ~]*\n)? +\|', '\1:']
  - [['     | '], '(?<=[^~|])\n {5}\| (?=\w)', ' ']
  # What the code under test printed is often an error that the test provoked on purpose.
  - [[' Captured '], '^-+ Captured .*\n(?:(?!---|___|===).*\n?)*', '']
  - [['  console.'], '^  console\..*\n(?:(?:    .*)?\n)*', '']
  # A message that ends in JSON is one line, and one that follows a JSON body is another.
  - [[MCP error], '\n +|\n(?=\])', ' ']
  - [['}gh: '], '\}(?=gh: )', '}\n']
  # After `| tail`, pytest's summary may be all that is left of an exception.
  - [[short test summary], '^((?:FAILED|ERROR) \S+) - (.*[^.\n])$', '\1 - \2\nE   \2']

# Kinds of line. Each entry is tried on one line, and ignores letter case except inside (?-i:...).
lines:
  # ---- Lines that are dropped before any rule sees them.

  noise:
    # Source code, as tracebacks, diffs and searches quote it.
    - '^\s*(?-i:raise |except |assert |print\(|with |if .{1,300}[:{]$|elif |return |throw |def |self\.|console\.|logger\.|echo |//|# )(?!.*\\$)'
    - '^\s+"(?!.*\\$)'
    - '^\s*(?:[<>] (?!Could not|No |Task)|\+ (?!CategoryInfo|FullyQualifiedErrorId)|[+-]\s{2})'
    - '^\s{0,8}(?:-+> ?|> )?\d+(?: +\d+)?(?:\t|→| *[|│])'
    - '^(?:\S{1,300}\.\w{1,5}[:-])?\d+[:-](?!in\s)(?:\s{2}|\t|[a-z_/#@"]|$)'
    # Tests that did not fail, and logs of what went well.
    - '^\s*(?:[✓✔√] |\(pass\)|\(skip\)|(?-i:--- PASS|--- SKIP|=== RUN|PASS |ok\s|SKIPPED|XFAIL)|test \S+ \.\.\. ok)'
    - '^.{0,60}\b(?-i:INFO|DEBUG|TRACE)\b[\]: ]'
    - '^\[(?:STARTED|COMPLETED|SKIPPED)\] '
    # Start-up files complain in every call, whatever it runs.
    - '^\S{0,200}/\.(?:\w{1,5}_?(?:rc|profile|env)|profile):'
    # What harnesses add.
    - '^(?:### (?:Error|Result)$|Shell cwd was reset|</?persisted-output>|Output too large|Preview \(first|Total output lines|Exit code \d+$|\(.{0,20}no output\)$|Warning: truncated output)'

  # Dropped too, unless the call is known to have failed.
  warnings:
    - '^(?:[^ ]* ){0,2}\W{0,2}(?:\w*warning|warn|notice|deprecation)\b[\]: ](?!.{0,4}Code style)'
    - '^.{0,60}\b(?-i:WARN(?:ING)?)\b'

  # All that counts of a call that only displays text, besides what its programs sign. It must have failed.
  fatal: ['^(?:\S{0,200}sh: |zsh:|\(eval\):|fatal: |error: |致命错误|错误|\[sandbox:|\S{1,60} ?: .{0,200}(?:cmdlet|Cannot find path))|ParserError|^\s*\+ (?:CategoryInfo|FullyQ)']

  # All that counts of a call whose work passed, besides the shell's own complaints.
  idle run: ['no tests were found|no projects matched the filters']

  # ---- What kind of line it is, from the least telling to the most.

  # Advice, stack frames and headings.
  asides:
    - '^(?:___|===|---(?! FAIL)|hint:|note:|help:|tip:|warning|\S{1,300}:\d+(?::\d+)?: warning|warn |at |from \S+:\d|file "|info|debug|\^C$|\* )'
    - '^(?:traceback|for more information|run with |try .{1,80}--help|did you mean|caused by:$)'
    - '^(?:[0-9a-f]{7,40} |stash@|remote: (?!error)|[{\[]["{])|\S {3}.{1,80} {3}\S|\t(?:pass|fail|pending|skipping)\t'

  # What wrappers add after the real complaint.
  trailers:
    - 'a complete log|ld returned|failed to push some|^.{0,40}command failed|exited[ -]with|exit status'
    - 'exit code(?! \S+ and no message)|childfailederror|calledprocesserror|\] error \d|error originates'
    - 'see above|could not compile|elifecycle|recursive_(?:run|exec)_first_fail(?!\s+Command ")|lifecycle script'
    - '^npm (?:error|err!)(?: (?:code|path|command|workspace|location|errno|syscall)\b|$)|build failed'
    - 'categoryinfo|fullyqualifiederrorid|error_file|aborting due to|dependency resolver|binary file'
    - 'during collection|ran all test|\b0 errors|errors=0|found \d+ errors?|errors were emitted'
    - 'task failed|test failed, to rerun|^husky - |^\[FAILED\] |^- hook id: |hook (?:exited|failed)|script failed|^error:?$'

  # A program marks it as its error.
  labels:
    - '^(?:\S{1,60}:? )?\W{0,2}(?:error|fatal|err!)(?: ?\[?[A-Z]*\d+\]?)?[\]:]'
    - '^(?:\S{1,60} )?(?-i:ERROR|FATAL|ERR_[A-Z_]+|E:)\s|^(?:npm )?error \S|^(?:\w+ ){1,4}failed: '
    - '^(?:[✖✘✗×❌⨯]|GraphQL: |(?:致命)?错误[:：])|\*\*\* \w'

  # An exception from inside a program.
  raised:
    - '^(?-i:(?:E +|\S{1,80}: )?(?:[\w$]{1,60}[.:]{1,2}){0,9}\w{1,60}(?:Error|Exception|NotFound)\b(?: \[\w+\])?: )'
    - '^(?-i:E {3}\w|panic: |Exception in thread|Unhandled exception)|^thread .{1,200} panicked at'
    - ':\d+:in .{1,400}\((?-i:[A-Z][\w:]{1,80})\)$|syntax errors? found \(SyntaxError\)'

  # A compiler's or a linter's finding, or a test that failed.
  findings:
    - '^(?:\w{1,10}(?:\.exe)?: |\[ERROR\] |e: )?\S{1,300}\.\w{1,6}(?::\d+:\d+:|\(\d+,\d+\):|:\[\d+,\d+\]|:\d+(?::\d+)?:?(?: -)? error\b:?|:\d+:\d+) (?!\W*(?:warning|note))'
    - '^error\[E\d+\]|^\s+\d+:\d+ +error |^Diff in \S|^\S{1,300}\.\w{1,6} (?:format|organizeImports) ━'
    - '^\s*(?-i:--- FAIL: |FAILED \S+\.\w+|FAIL +\S+\.\w{1,4}\b(?!/)|(?:FAIL|ERROR): \w+ \(|\(fail\) |not ok \d|● .{1,200} › |\d+\) \[\w+\] › )'
    - '^test \S+ \.\.\. FAILED|^Would reformat: '

  # The sum of a run that has findings.
  totals:
    - '(?<![\w#.-])[1-9]\d* (?:(?:tests?|files?|file\(s\)) )?(?:failed|failing|fail$|failures?|exceptions?|problems?|issues?[:.]|error\(s\)|errors? in \d)'
    - '^(?-i:FAILED \(|FAIL\b(?!.{1,300}setup failed)(?!$)|Result: FAIL)|failures?[:=] ?[1-9]|\bfail [1-9]|Failed: +[1-9]'
    - 'could not compile|test failed, to rerun|Code style issues|errors were emitted|^\*\* TEST FAILED'
    - '^\s*--> \S{1,300}:\d+:\d+$'
    - '^Found [1-9]\d* errors?(?:\.| in | \()'

  # ---- The nature of a complaint. The first list that fits decides.

  # The code is at fault.
  code:
    - 'assert|(?:name|type|attribute|key|index|syntax|indentation|zerodivision|unboundlocal|reference|recursion|nomethod)error'
    - 'nullpointer|cannot import name|panicked at|^panic: |expected:|expect\(|import cycle|^jq: error'

  # A state of the task or a passing trouble, which no later session need know of.
  outcome:
    - 'already (?:exists|been|in |used|claimed|stopped|running|merged|checked)|file exists|nothing to |no changes'
    - '^conflict|merge conflict|could not apply|merge failed|uncommitted changes|changes staged|no stash'
    - 'no (?:pull requests|checks|commits between|such process)|timeout (?:waiting|\d+ms exceeded)|did not respond'
    - 'connection (?:was )?(?:reset|closed|timed out)|econnreset|etimedout|i/o timeout|handshake timeout|operation timed out|http2 framing|unexpected eof$'
    - '(?:http|error|status|code):? (?:code )?50[0234]\b|service unavailable|bad gateway|overloaded|broken pipe'
    - '^exit code 1 and|with no output|无文件要提交|冲突'

  # A name or a path was guessed wrongly.
  guess:
    - 'no such file|does not exist|cannot find (?:the )?(?:path|file)|(?:file|directory|release|page) not found'
    - 'cannot find module ''[./]|is a directory|eisdir|not a directory|\b404\b|did not match any|filenotfound|unknown revision|object id \w+ is ambiguous|bad (?:object|revision)'
    - 'did not resolve|find remote ref|not under version control|is out of range|unknown (?:process|task|session)|": not found'
    - 'found with id|^which: no |找不到路径|找不到指定|没有那个文件'

  # Something is not there at all.
  lack:
    - 'no module named|not installed|cannot find (?:module|package)|[''"] not found|could not be found'
    - 'command not found|: not found|not recognized as|not compiled with|not available|need to install'
    - 'pip install|npm install|package, provided|''(?:ascii|gbk|charmap)'' codec|cannot load such file'

  # The surroundings or the call are at fault, rather than the code.
  trap:
    - 'not (?:be )?found|no module|unable to|missing|denied|permission|forbid|unauthorized|read-only|refus(?:ed|ing)|rejected|blocked'
    - 'not (?:permitted|allowed|recognized|supported|set|enabled|been|executed|a valid)|unrecognized|unknown '
    - 'unsupported|illegal|invalid |exceeds|too large|ambiguous|require[sd]|must |unavailable|no (?:matching|rule|such|space)'
    - 'timed out|in use|locked|codec|(?:are|is) allowed|disabled|incompatible|out of memory|failed to|found no'
    - 'could ?n[o'']t|cannot |can''t |undefined reference|ignored by|has no upstream|still running|^usage: '
    - 'deprecated|been removed|no longer|out of date|and no message|无法|不是|找不到|拒绝|缺少|无效|不支持|尚未|未能'

  # A complaint in these words is a guess if it names one of the job's operands.
  absent: ['\bno (?:\w+ ){1,3}found|(?:can''t|couldn''t|cannot|could not) find|not found|unable to open']

  # An edit did not fit the file.
  mismatch:
    - 'to replace|old_str|old ?text|exact (?:text|match)|expected lines|verbatim|occurrences|no changes'
    - 'not found in|find context|did not match|no match|view_range|does not apply|hunk #|syntax error'

  # ---- What harnesses say. The generic hook and traces pass these on too, so no adapter owns them.

  stopped:
    - 'user doesn''t want|user rejected|(?:interrupted|aborted|rejected|cancelled) by (?:the )?user'
    - 'command aborted|keyboardinterrupt'

  timeout: ['command timed out|timed out (?:after|and|in)']

  # ---- Files and jobs.

  # A path in a complaint that can be a file of the project.
  sources:
    - '^(?!.*(?:node_modules|site-packages|dist-packages|/lib/python|/\.cargo/|/pkg/mod/|/gems/|/rustc/|node:)).*\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|swift|php|c|cc|cpp|h|hpp|m|exs?|dart|scala|vue|svelte|css|sh|mdx?|json|ya?ml|toml)$'

  # Jobs that seldom fail, and say so in words that a voice below knows.
  reliable: ['^git add$', ' clean$']

  # A line that names a file only to say that it is in order.
  passes: ['^\s*(?:[✓✔√] |(?-i:PASS|ok)\s)|PASSED']

# Who speaks in this way: [output, job]. The first that fits counts. A job is given as its program
# and subcommand, then its activity, then its text.
voices:
  - ['^Blocked: sleep', '^sleep ']
  - [':\d+: =+ not found', '\s==']
  - ['^sudo: ', '\bsudo ']
  - ['^(?:The following paths are ignored|fatal: pathspec)', '^git (?:add|rm|mv|checkout|restore) ']
  - ['husky - (?:pre-)?commit|^- hook id: |^- files were modified|^\[FAILED\] |failed to write commit|sign the data|^error: 1Password|tell me who you are|identity unknown|nothing (?:added )?to commit|\[(?:type|subject|header|body|footer)-[a-z-]+\]', '^git commit |^pre-?(?:commit|k) ']
  - ['^ ?! \[(?:remote )?rejected|failed to push some|has no upstream|husky - pre-push', '^git push ']
  - ['could not read Username|Could not read from remote|^fatal: (?:repository|Authentication)|\(publickey', '^git (?:push|pull|fetch|clone|ls-remote) |^gh |^ssh ']
  - ['^CONFLICT|problem with the editor|could not apply|would be overwritten|fast-forward|divergent', '^git (?:merge|rebase|pull|cherry-pick|stash|checkout|switch) ']
  - ['^(?:GraphQL: |gh: |Unknown JSON field|HTTP \d{3}: |failed to run git|pull request create)', '^gh ']
  - ['^(?:fatal: |致命错误)', '^(?:git|gh) ']
  - ['^npm (?:error|ERR!)', '\bnp[mx] ']
  - ['ERR_PNPM|ELIFECYCLE', '\bpnp[mx] ']
  - ['^error: [sS]cript ', '\bbun ']
  - ['^(?:go: |pattern \S+: |--- FAIL|FAIL\t)|\.go:\d+', '^go(?:langci-lint)? ']
  - ['^error\[E\d+\]|Cargo\.toml|could not compile', '^cargo ']
  - ['error TS\d+', '\btsc\b|type-?check| (?:build|check) ']
  - ['^(?:E {3}|FAILED |--- FAIL| ?FAIL\b|\(fail\) )|\d (?:failed|failing)', ' test ']
  - ['^(?:ModuleNotFound|Import|Attribute|Name|Key|Value|Indentation|FileNotFound)Error: |JSONDecodeError|^Traceback', '\bpy|\.py\b']
  - ['^Node\.js v\d|Cannot find (?:module|package)', '\b(?:node|tsx|npx|npm|pnpm|yarn|bun) ']
  - ['^ +\d+:\d+ +error |\d problems? \(|Code style issues', 'lint|prettier|format| check ']
