; What the tray app's Windows installer does about tomc.exe. Tauri's installer calls the NSIS_HOOK_ macros.

!define TOMC_INSTALL_SCRIPT "${__FILEDIR__}\install.ps1"

; Assistants may be running tomc.exe, which can then be renamed but not overwritten or deleted.
; A copy takes its place, so that the program is still there if the user cancels afterwards.
!macro TOMC_FREE_PROGRAM
  Push $0
  Delete "$INSTDIR\tomc.exe.*.old"
  System::Call "kernel32::GetTickCount() i .r0"
  Rename "$INSTDIR\tomc.exe" "$INSTDIR\tomc.exe.$0.old"
  IfFileExists "$INSTDIR\tomc.exe.$0.old" 0 +2
    CopyFiles /SILENT "$INSTDIR\tomc.exe.$0.old" "$INSTDIR\tomc.exe"
  Delete "$INSTDIR\tomc.exe.*.old"
  ClearErrors
  Pop $0
!macroend

; NSIS cuts a string at 1,024 characters, which would damage a long PATH, so install.ps1 edits it.
!macro TOMC_CHANGE_PATH ACTION
  Push $0
  InitPluginsDir
  File "/oname=$PLUGINSDIR\install.ps1" "${TOMC_INSTALL_SCRIPT}"
  nsExec::ExecToLog '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -ExecutionPolicy Bypass -File "$PLUGINSDIR\install.ps1" -OnlyPath ${ACTION} -Folder "$INSTDIR"'
  ; The first value is PowerShell's exit code. A PATH that cannot be changed does not stop the installer.
  Pop $0
  Pop $0
!macroend

!macro NSIS_HOOK_PREINSTALL
  !insertmacro TOMC_FREE_PROGRAM
!macroend

!macro NSIS_HOOK_POSTINSTALL
  !insertmacro TOMC_CHANGE_PATH Add
!macroend

!macro NSIS_HOOK_PREUNINSTALL
  !insertmacro TOMC_FREE_PROGRAM
!macroend

!macro NSIS_HOOK_POSTUNINSTALL
  !insertmacro TOMC_CHANGE_PATH Remove
!macroend
