; Inno Setup 6. installers.py passes Version and Frozen.

[Setup]
AppId=pitfall-memory
AppName=Pitfall Memory
AppVersion={#Version}
; No version in the path, since harnesses are connected to it.
DefaultDirName={autopf}\Pitfall Memory
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
DisableProgramGroupPage=yes
UninstallDisplayIcon={app}\pitfall-desktop.exe
WizardStyle=modern

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Frozen}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Pitfall Memory"; Filename: "{app}\pitfall-desktop.exe"

[Run]
Filename: "{app}\pitfall-desktop.exe"; Description: "Open Pitfall Memory"; Flags: postinstall nowait skipifsilent

[UninstallRun]
Filename: "{app}\pitfall.exe"; Parameters: "uninstall"; Flags: runhidden; RunOnceId: "Disconnect"
