# Git and GitHub's command line.

- id: git-identity
  class: git
  root_cause: git-identity
  severity: 2
  environmental: true
  priority: 2
  needles:
    - identity unknown
    - tell me who you are
    - unable to auto-detect email
    - empty ident name
    - no email was given
    - 身份未知
    - 请告诉我您是谁
  pattern: '^(?:(?:Author|Committer) identity unknown|\*\*\* Please tell me who you are|fatal: (?:unable to auto-detect email address|empty ident name|no email was given)|(?:作者|提交者)身份未知|\*\*\* 请告诉我您是谁)'
  title: {en: Git has no author name or e-mail address, zh: Git 没有配置作者姓名和邮箱}
  advice:
    en: Ask the user which identity to use, and set it for this repository only.
    zh: 询问用户应使用的身份，并只为当前仓库设置。
  tell: advice
  repair:
    where: machine
    change:
      en: "Ask the user for the name and e-mail address to commit with, and set them under `[user]` in `~/.gitconfig`."
      zh: "向用户询问提交时使用的姓名和邮箱，并在 `~/.gitconfig` 的 `[user]` 下设置。"
    verify:
      en: "`git var GIT_AUTHOR_IDENT` prints them."
      zh: "`git var GIT_AUTHOR_IDENT` 能输出它们。"
  needs_person: true
  examples:
    match:
      - command: git commit -m Fix
        output: "Author identity unknown\n\n*** Please tell me who you are."
        exit_code: 128
    no_match:
      - {command: ./login, output: "error: identity unknown", exit_code: 1}

- id: git-not-a-repository
  verdict: suspect
  class: git
  root_cause: wrong-directory
  severity: 2
  priority: 1
  needles: [not a git repository, 不是 git 仓库, 不是一个 git 仓库]
  pattern: '^(?:fatal|warning): not a git repository|^(?:fatal|致命错误)[:：] ?不是(?:一个)? git 仓库'
  title:
    en: Git commands have failed here in a folder outside any repository
    zh: Git 命令曾在仓库之外的目录中运行而失败
  advice:
    en: Find the repository's folder and use `git -C DIR`; without one, compare with `diff`.
    zh: 找到仓库目录并使用 `git -C 目录`；没有仓库时用 `diff` 比较。
  remedies: [folder]
  examples:
    match:
      - command: git status
        output: "fatal: not a git repository (or any of the parent directories): .git"
        exit_code: 128
    no_match:
      - {command: ./release, output: "skipping the stamp: not a git repository", exit_code: 0}

- id: git-dubious-ownership
  class: git
  root_cause: permissions
  severity: 2
  environmental: true
  priority: 2
  needles: [dubious ownership, unsafe repository, 可疑的仓库所有权]
  pattern: '^fatal: (?:detected dubious ownership|unsafe repository)|检测到可疑的仓库所有权'
  title:
    en: Git distrusts this repository because another account owns it
    zh: 仓库属于其他账户，Git 不信任它
  advice:
    en: Ask the user whether to add this folder to `safe.directory`.
    zh: 询问用户是否把此目录加入 `safe.directory`。
  tell: advice
  needs_person: true
  examples:
    match:
      - command: git status
        output: "fatal: detected dubious ownership in repository at '/home/dev/shop'"
        exit_code: 128
    no_match:
      - {command: git log --oneline, output: 1a2b3c4 Explain dubious ownership, exit_code: 0}

- id: git-no-upstream
  class: git
  root_cause: git-workflow
  severity: 1
  priority: 1
  needles: [no upstream, no tracking information, 没有对应的上游分支, 没有跟踪信息, upstream branch of your current]
  pattern: '^fatal: (?:The current branch \S+ has no upstream|The upstream branch of your current branch does not match)|^There is no tracking information for the current|当前分支 \S+ 没有对应的上游分支|^当前分支没有跟踪信息'
  title: {en: A new branch has no upstream, zh: 新分支没有上游分支}
  advice:
    en: "Name the remote and branch: `git push -u origin HEAD`."
    zh: 写明远程和分支：`git push -u origin HEAD`。
  remedies: [option -u |--set-upstream]
  tell: advice
  repair:
    where: machine
    change:
      en: "Set `autoSetupRemote = true` under `[push]` in `~/.gitconfig`."
      zh: "在 `~/.gitconfig` 的 `[push]` 下设置 `autoSetupRemote = true`。"
    verify:
      en: "`git config --get push.autoSetupRemote` prints true."
      zh: "`git config --get push.autoSetupRemote` 输出 true。"
  examples:
    match:
      - {command: git push, output: "fatal: The current branch main has no upstream branch.", exit_code: 128}
    no_match:
      - {command: curl -s localhost, output: "502: no upstream", exit_code: 0}

- id: git-push-behind
  class: git
  root_cause: git-workflow
  severity: 2
  priority: 1
  needles: ["[rejected]", "[已拒绝]"]
  pattern: '^ ?! \[(?:rejected|已拒绝)\] .{1,300}\((?:fetch first|non-fast-forward|stale info)\)'
  title:
    en: A push can be rejected because the remote branch has moved on
    zh: 远程分支有了新提交时，推送会被拒绝
  advice:
    en: If others added commits, `git pull --rebase` and push again; if you rewrote the branch, ask the user.
    zh: 如果是别人添加了提交，先 `git pull --rebase` 再推送；如果是你改写了分支，请询问用户。
  remedies: [pull]
  examples:
    match:
      - command: git push
        output: "To ../origin\n ! [rejected]        main -> main (non-fast-forward)\nerror: failed to push some refs to '../origin'"
        exit_code: 1
    no_match:
      - command: git fetch --tags
        output: " ! [rejected]        v1 -> v1  (would clobber existing tag)"
        exit_code: 1

- id: git-push-forbidden
  class: git
  root_cause: project-convention
  severity: 3
  priority: 1
  needles: ["[remote rejected]"]
  pattern: '^ ?! \[remote rejected\] '
  title:
    en: The remote's rules refuse some pushes
    zh: 远程仓库的规则会拒绝某些推送
  advice:
    en: Read the remote's reason; a protected branch needs a branch of your own and a pull request.
    zh: 阅读远程给出的原因；受保护的分支需要另建分支并发起合并请求。
  examples:
    match:
      - command: git push
        output: " ! [remote rejected] main -> main (pre-receive hook declined)"
        exit_code: 1
    no_match:
      - {command: git push, output: "   1a2b3c4..5d6e7f8  main -> main", exit_code: 0}

- id: git-pull-strategy
  class: git
  root_cause: git-workflow
  severity: 1
  priority: 1
  needles: [reconcile divergent, not possible to fast-forward, 调和偏离的分支]
  pattern: '^fatal: (?:Need to specify how to reconcile divergent|Not possible to fast-forward)|需要指定如何调和偏离的分支'
  title:
    en: "`git pull` stops when the local and remote branches have diverged"
    zh: 本地与远程分支分叉时 `git pull` 会中止
  advice:
    en: Pass `--rebase` or `--no-rebase`.
    zh: 加上 `--rebase` 或 `--no-rebase`。
  tell: advice
  tell_after: 2
  repair:
    where: machine
    change:
      en: "Ask the user whether a pull should rebase or merge, and set `rebase` under `[pull]` in `~/.gitconfig` to match."
      zh: "询问用户拉取时应变基还是合并，并据此在 `~/.gitconfig` 的 `[pull]` 下设置 `rebase`。"
    verify:
      en: "`git config --get pull.rebase` prints the choice."
      zh: "`git config --get pull.rebase` 输出所选的值。"
  examples:
    match:
      - command: git pull
        output: "fatal: Need to specify how to reconcile divergent branches."
        exit_code: 128
    no_match:
      - command: git pull
        output: "hint: Pulling without specifying how to reconcile divergent branches is\nAlready up to date."
        exit_code: 0

- id: git-dirty-tree
  verdict: suspect
  class: git
  root_cause: git-workflow
  severity: 1
  needles: [would be overwritten by, you have unstaged changes]
  pattern: '^error: (?:.{1,80} would be overwritten by|cannot (?:pull with )?rebase: You have unstaged changes)'
  title:
    en: Uncommitted changes can block a pull, rebase or checkout
    zh: 未提交的改动可能阻止拉取、变基或检出
  advice:
    en: Look at `git status` first; `git pull` and `git rebase` take `--autostash`.
    zh: 先查看 `git status`；`git pull` 和 `git rebase` 可以加 `--autostash`。
  tell: advice
  tell_after: 2
  examples:
    match:
      - command: git pull --rebase
        output: "error: cannot pull with rebase: You have unstaged changes."
        exit_code: 128
    no_match:
      - {command: ./gen --dry-run, output: a.txt would be overwritten by the template, exit_code: 0}

- id: git-default-branch
  class: git
  root_cause: project-convention
  severity: 1
  priority: 1
  needles: [main', master', ref main, ref master, refspec ma, main., master., name main, name master]
  pattern: |-
    ^(?:fatal|error): (?:(?:ambiguous argument|bad revision|pathspec|invalid upstream|invalid object name) '(?:origin/)?(?P<key>main|master)(?:'|\.\.)|(?:couldn't find remote ref|src refspec|Not a valid object name) (?P<key2>main|master)\b)|^(?:致命错误|错误)：.{0,12} '(?:origin/)?(?P<key3>main|master)(?:'|\.\.)
  title:
    en: Git has found no branch `{key}` here
    zh: Git 在这里找不到分支 `{key}`
  advice:
    en: Find the default branch with `git branch -a`.
    zh: 用 `git branch -a` 查看默认分支。
  tell: title
  tell_after: 2
  examples:
    match:
      - command: git log origin/master
        output: "fatal: ambiguous argument 'origin/master': unknown revision or path not in the working tree."
        exit_code: 128
        key: master
      - command: git diff master --stat
        output: 致命错误：有歧义的参数 'master'：未知的版本或路径不存在于工作区中。
        exit_code: 128
        key: master
    no_match:
      - command: git add main.py
        output: "fatal: pathspec 'main.py' did not match any files"
        exit_code: 128

- id: git-path-ignored
  class: git
  root_cause: project-convention
  severity: 1
  priority: 1
  needles: [paths are ignored by, .gitignore 文件而被忽略]
  pattern: '^The following paths are ignored by one of your \.gitignore|^下列路径根据您的一个 \.gitignore'
  title: {en: "`git add` refuses ignored paths", zh: "`git add` 拒绝添加被忽略的路径"}
  advice:
    en: Leave them out of the commit, unless the user wants them tracked.
    zh: 不要提交它们，除非用户希望跟踪这些文件。
  tell: advice
  tell_after: 2
  repair:
    where: repository
    change:
      en: "Find what tells agents to commit the ignored path, and correct it. If the path should be tracked, ask the user about its line in .gitignore."
      zh: "找出是什么让智能体去提交被忽略的路径，并更正它。如果该路径应当被跟踪，就 .gitignore 中的那一行询问用户。"
    verify:
      en: "`git check-ignore` prints none of the paths that the instruction files say to commit."
      zh: "对指令文件要求提交的路径，`git check-ignore` 没有任何输出。"
  examples:
    match:
      - command: git add a.log
        output: "The following paths are ignored by one of your .gitignore files:\na.log"
        exit_code: 1
    no_match:
      - {command: ./lint, output: 3 paths are ignored by the settings, exit_code: 0}

- id: git-index-locked
  class: git
  root_cause: resource-busy
  severity: 1
  priority: 1
  needles: [".lock': file exists"]
  pattern: |-
    ^(?:fatal|error): .{0,100}Unable to create '.{1,300}\.lock': File exists
  title:
    en: Another git process sometimes holds the repository's lock
    zh: 仓库的锁有时被另一个 git 进程占用
  advice:
    en: Wait a moment and try again; if the lock stays, tell the user.
    zh: 稍等片刻再试；锁仍未释放就告诉用户。
  tell: advice
  tell_after: 2
  examples:
    match:
      - command: git add .
        output: "fatal: Unable to create '/home/dev/shop/.git/index.lock': File exists."
        exit_code: 128
    no_match:
      - {command: mkdir a.lock, output: "mkdir: cannot create directory 'a.lock': File exists", exit_code: 1}

- id: git-needs-editor
  class: git
  root_cause: interactive-prompt
  severity: 2
  environmental: true
  priority: 2
  needles: [editor unset, problem with the editor, unable to start editor]
  pattern: '^error: (?:Terminal is dumb, but EDITOR unset|There was a problem with the editor|unable to start editor)'
  title:
    en: Git wants an editor, and there is no terminal
    zh: Git 需要编辑器，但这里没有终端
  advice:
    en: Pass `-m` or `--no-edit`, or set `GIT_EDITOR=true`.
    zh: 加上 `-m` 或 `--no-edit`，或设置 `GIT_EDITOR=true`。
  remedies: [variable GIT_EDITOR=, option --no-edit]
  tell: advice
  repair:
    where: harness
    change:
      en: "Set `GIT_EDITOR=true` in the environment that the harness gives its shell, so that git keeps the message that it proposes."
      zh: "在智能体工具提供给 shell 的环境中设置 `GIT_EDITOR=true`，让 git 直接采用它建议的提交说明。"
    verify:
      en: "In a new session, `git var GIT_EDITOR` prints true."
      zh: "在新会话中，`git var GIT_EDITOR` 输出 true。"
  examples:
    match:
      - {command: git rebase --continue, output: "error: Terminal is dumb, but EDITOR unset", exit_code: 1}
    no_match:
      - {command: ./cms, output: there is a problem with the editor role, exit_code: 1}

- id: git-signing
  class: git
  root_cause: missing-configuration
  severity: 2
  environmental: true
  priority: 3
  needles: ["1password: ", failed to sign the data, cannot run gpg, couldn't load public key]
  pattern: |-
    ^error: (?:gpg failed to sign the data|cannot run gpg|Couldn't load public key|1Password: )
  title: {en: Signing a commit can fail here, zh: 在这里给提交签名可能失败}
  advice:
    en: If it does, ask the user to unlock the signing key or to make the commit.
    zh: 遇到时，请用户解锁签名密钥，或由用户来提交。
  tell: advice
  repair:
    where: machine
    change:
      en: "Have the user unlock the signing key before a session, and let its agent keep the key for as long as a session lasts. Signing stays on."
      zh: "请用户在会话前解锁签名密钥，并让密钥代理在整个会话期间保持解锁。签名保持开启。"
    verify:
      en: "Late in a session, a commit in a scratch repository is signed without a prompt."
      zh: "在会话后期，于临时仓库中提交时无需提示即可签名。"
  needs_person: true
  examples:
    match:
      - command: git commit -m Fix
        output: "error: gpg failed to sign the data\nfatal: failed to write commit object"
        exit_code: 128
    no_match:
      - {command: pytest, output: "ValueError: failed to sign the data", exit_code: 1}

- id: git-hook-rewrote-files
  class: git
  root_cause: project-convention
  severity: 1
  priority: 1
  needles: [modified by this hook]
  pattern: '^- files were modified by this hook'
  command: '\bgit\b[^\n]{0,200}\bcommit\b'
  title:
    en: A pre-commit hook changes files and stops the commit
    zh: pre-commit 钩子会改写文件并中止提交
  advice:
    en: When it does, `git add` its changes and commit again.
    zh: 遇到时，`git add` 它的改动后再次提交。
  remedies: [format]
  tell: advice
  repair:
    where: repository
    change:
      en: "Give in AGENTS.md the command that runs the commit hook's formatters on the changed files, as the step before staging them."
      zh: "在 AGENTS.md 中给出对改动文件运行提交钩子中格式化工具的命令，作为暂存之前的一步。"
    verify:
      en: "With a small fault in a file, the command in AGENTS.md mends or reports it before any commit."
      zh: "文件中有小问题时，AGENTS.md 中的命令能在提交之前修正或报告它。"
  examples:
    match:
      - command: git commit -m Fix
        output: "black....Failed\n- hook id: black\n- files were modified by this hook"
        exit_code: 1
    no_match:
      - {command: pre-commit run -a, output: "- files were modified by this hook", exit_code: 1}

- id: git-message-convention
  class: git
  root_cause: project-convention
  severity: 2
  priority: 1
  needles: [commit-msg, "[type-empty]", "[subject-", "[header-max-length]"]
  pattern: 'commit-msg (?:script failed|hook (?:exited|failed))|^✖ .{1,120}\[(?:type-empty|subject-[a-z-]+|header-max-length)\]'
  title:
    en: Commit messages must follow the project's format
    zh: 提交信息必须符合项目的格式
  advice:
    en: "Copy the form of `git log --oneline -5`, such as `fix: subject`."
    zh: "参照 `git log --oneline -5` 的格式，例如 `fix: 主题`。"
  tell: advice
  examples:
    match:
      - command: git commit -m Fix
        output: "✖   type may not be empty [type-empty]\nhusky - commit-msg script failed (code 1)"
        exit_code: 1
    no_match:
      - {command: ls .husky, output: "commit-msg\npre-commit", exit_code: 0}

- id: git-credentials
  class: network
  root_cause: network-credentials
  severity: 2
  environmental: true
  priority: 3
  needles:
    - could not read username
    - could not read password
    - authentication failed for
    - permission denied (publickey
    - host key verification failed
    - "remote: permission to"
  pattern: '^\s{0,4}fatal: (?:could not read (?:Username|Password) for|Authentication failed for)|: Permission denied \(publickey|^Host key verification failed|^remote: Permission to \S+ denied'
  title:
    en: Git or SSH can fail to sign in to the remote
    zh: Git 或 SSH 可能无法登录远程仓库
  advice:
    en: If it does, ask the user to sign in or to unlock the key.
    zh: 遇到这种情况，请用户登录或解锁密钥。
  tell: title
  tell_after: 2
  repair:
    where: machine
    change:
      en: "Have the user sign in to the remote, or load the SSH key into an agent that the harness can reach."
      zh: "请用户登录远程仓库，或把 SSH 密钥加载到智能体工具能访问的密钥代理中。"
    verify:
      en: "In a new session, `git ls-remote` lists the remote's branches."
      zh: "在新会话中，`git ls-remote` 能列出远程分支。"
  needs_person: true
  examples:
    match:
      - command: git push
        output: "git@example.com: Permission denied (publickey).\nfatal: Could not read from remote repository."
        exit_code: 128
    no_match:
      - {command: pytest, output: "ValueError: authentication failed for user bob", exit_code: 1}

- id: git-message-rule
  class: git
  root_cause: project-convention
  severity: 2
  priority: 2
  needles: ["-length]", "-case]", "-full-stop]"]
  pattern: '^✖ +(?P<key>[a-z][^,\[]{5,70}?)(?:, current length is \d+)? \[[a-z-]+-(?:length|case|full-stop)\]'
  title: {en: "commitlint checks each commit message: {key}", zh: "commitlint 会检查提交信息：{key}"}
  advice: {en: Read the project's commitlint settings., zh: 查看项目的 commitlint 设置。}
  tell: title
  examples:
    match:
      - command: git commit -F message.txt
        output: "✖   body's lines must not be longer than 100 characters [body-max-line-length]"
        exit_code: 1
        key: body's lines must not be longer than 100 characters
    no_match:
      - {command: git commit -m Fix, output: "✖   type may not be empty [type-empty]", exit_code: 1}

- id: git-hook-check-failed
  class: git
  root_cause: project-convention
  severity: 1
  priority: -1
  needles: ["[failed] ", "- hook id: "]
  pattern: '^\[FAILED\] (?P<key>[a-z][\w-]{1,40}) .{0,100}\[FAILED\]|^- hook id: (?P<key2>[\w-]{1,40})'
  command: '\bgit\b[^\n]{0,200}\bcommit\b'
  title: {en: "The commit hook runs `{key}`, and rejects what it finds fault with", zh: "提交钩子会运行 `{key}`，不通过就拒绝提交"}
  advice: {en: "Run it on the changed files, and mend its findings, before committing.", zh: 提交之前，先对改动的文件运行它并修正问题。}
  remedies: [format, generate]
  tell: advice
  tell_after: 2
  repair:
    where: repository
    change:
      en: "Have the commit hook let `{key}` mend what it can before it checks, and give in AGENTS.md the command that runs it on the changed files. The check stays."
      zh: "让提交钩子先用 `{key}` 修正它能修正的问题再检查，并在 AGENTS.md 中给出对改动文件运行它的命令。检查本身保留。"
    verify:
      en: "With a small fault in a file, the command in AGENTS.md mends or reports it before any commit."
      zh: "文件中有小问题时，AGENTS.md 中的命令能在提交之前修正或报告它。"
  examples:
    match:
      - {command: git commit -m Fix, output: "mypy....Failed\n- hook id: mypy\n- exit code: 1", exit_code: 1, key: mypy}
      - {command: git commit -m Fix, output: "[STARTED] eslint --fix\n[FAILED] eslint --fix [FAILED]", exit_code: 1, key: eslint}
    no_match:
      - {command: pre-commit run -a, output: "- hook id: mypy", exit_code: 1}

- id: git-hook-refused
  verdict: suspect
  class: git
  root_cause: project-convention
  severity: 2
  priority: -2
  needles: [script failed, hook exited, hook failed]
  pattern: '^husky [->] (?P<key>pre-commit|pre-push) (?:script failed|hook (?:exited|failed))'
  title: {en: "The `{key}` hook runs the project's checks, and refuses what fails them", zh: "`{key}` 钩子会运行项目的检查，不通过就拒绝"}
  advice: {en: "Run the checks that the hook names in `.husky/` first, and mend their findings.", zh: 先运行 `.husky/` 中该钩子所列的检查，并修正问题。}
  remedies: [format, generate]
  tell: advice
  tell_after: 2
  examples:
    match:
      - {command: git commit -m Fix, output: "a.ts(3,1): error TS2304: Cannot find name 'x'.\nhusky - pre-commit script failed (code 2)", exit_code: 1, key: pre-commit}
    no_match:
      - {command: ./deploy, output: "post-deploy script failed", exit_code: 1}

- id: git-branch-in-worktree
  verdict: suspect
  class: git
  root_cause: git-workflow
  severity: 2
  priority: 1
  needles: [already used by worktree, already checked out at]
  pattern: "fatal: '.{1,200}' is already (?:used by worktree|checked out) at"
  title: {en: A branch that another worktree has checked out cannot be checked out again, zh: 已被另一个工作树检出的分支不能再次检出}
  advice: {en: "See `git worktree list`; work in that worktree, or start a new branch from it.", zh: 查看 `git worktree list`；到那个工作树中操作，或基于它新建分支。}
  tell: advice
  tell_after: 2
  examples:
    match:
      - {command: git checkout main, output: "fatal: 'main' is already used by worktree at '/home/dev/shop'", exit_code: 128}
    no_match:
      - {command: git checkout -b main, output: "fatal: a branch named 'main' already exists", exit_code: 128}

- id: github-repository-guessed
  verdict: suspect
  class: git
  root_cause: command-usage
  severity: 1
  needles: [could not resolve to a repository]
  pattern: 'Could not resolve to a Repository with the name'
  title: {en: "`gh` has been given repository names that GitHub does not know", zh: "`gh` 收到过 GitHub 上不存在的仓库名"}
  advice: {en: "Do not guess the owner: `gh repo view --json nameWithOwner` gives this repository's.", zh: 不要猜测所有者：`gh repo view --json nameWithOwner` 会给出本仓库的名称。}
  tell: advice
  tell_after: 2
  repair:
    where: repository
    change:
      en: "Give this repository's owner and name in AGENTS.md, as `gh repo view --json nameWithOwner` prints them, and correct any skill or command that has others."
      zh: "在 AGENTS.md 中写明本仓库的所有者和名称（以 `gh repo view --json nameWithOwner` 的输出为准），并更正写了其他名称的技能或命令。"
    verify:
      en: "`gh repo view` finds each repository that the instruction files name."
      zh: "指令文件中提到的每个仓库都能用 `gh repo view` 找到。"
  examples:
    match:
      - {command: gh pr list -R acme/shop, output: "GraphQL: Could not resolve to a Repository with the name 'acme/shop'. (repository)", exit_code: 1}
    no_match:
      - {command: gh pr view 9, output: "GraphQL: Could not resolve to a PullRequest with the number of 9.", exit_code: 1}
