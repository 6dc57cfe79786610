<#
.SYNOPSIS
Installs or upgrades tomc on Windows, without an administrator, and goes on to "tomc setup".

.DESCRIPTION
Set TOMC_RELEASE_URL to fetch the release from a mirror. "tomc upgrade" runs this script too.
It is written for Windows PowerShell 5.1, which reads a file without a byte order mark as ANSI,
so it holds only ASCII.
#>
param(
    # Where tomc.exe goes.
    [string]$Folder = (Join-Path $env:LOCALAPPDATA 'Programs\tomc'),
    [switch]$NoSetup,
    [switch]$NoModifyPath,
    # Only adds the folder to the PATH, or takes it out. The tray app's installer uses this.
    [ValidateSet('', 'Add', 'Remove')][string]$OnlyPath = ''
)

# Under "irm | iex" the script shares the user's session, so it keeps its names in a block.
& {
    $ErrorActionPreference = 'Stop'
    # The progress bar of Windows PowerShell makes a download many times slower.
    $ProgressPreference = 'SilentlyContinue'

    # The copy that is published with a release has that release's address here.
    $publishedUrl = ''
    # Windows on Arm runs this build too.
    $target = 'x86_64-pc-windows-msvc'

    $Folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Folder)
    $program = Join-Path $Folder 'tomc.exe'
    # This file beside the program remembers where the program came from, for "tomc upgrade".
    $receipt = Join-Path $Folder '.tomc-release-url'

    # "tomc upgrade" tells failures apart by these exit codes, which install.sh has too.
    $badUsage = 2
    $downloadFailed = 3
    $wrongHash = 4
    $unsupportedSystem = 5

    function New-Failure([int]$ExitCode, [string]$Message) {
        $failure = New-Object Exception "$Message Nothing was changed."
        $failure.Data['ExitCode'] = $ExitCode
        $failure
    }

    function Get-ReleaseUrl {
        if ($env:TOMC_RELEASE_URL) { return $env:TOMC_RELEASE_URL.TrimEnd('/') }
        if (Test-Path -LiteralPath $receipt) { return [IO.File]::ReadAllText($receipt).Trim() }
        if ($publishedUrl) { return $publishedUrl }
        throw (New-Failure $badUsage 'This copy of the installer knows no release. Set TOMC_RELEASE_URL.')
    }

    # Fetches one file of the release into the work folder, and returns its path.
    function Save-ReleaseFile([string]$Url, [string]$Name, [string]$Work) {
        $path = Join-Path $Work $Name
        try {
            Invoke-WebRequest -UseBasicParsing -Uri "$Url/$Name" -OutFile $path
        } catch {
            throw (New-Failure $downloadFailed "$Url/$Name could not be downloaded: $($_.Exception.Message)")
        }
        $path
    }

    # Returns nothing if the program does not run.
    function Get-VersionOf([string]$Path) {
        try { [version]((& $Path --version) -replace '^tomc ') } catch { $null }
    }

    # Windows lets a running program be renamed, though not overwritten or deleted.
    function Set-Program([string]$NewProgram) {
        [void][IO.Directory]::CreateDirectory($Folder)
        $unique = [guid]::NewGuid().ToString('N')
        $staged = "$program.$unique.new"
        $old = "$program.$unique.old"
        try {
            [IO.File]::Copy($NewProgram, $staged)
            if ([IO.File]::Exists($program)) { [IO.File]::Move($program, $old) }
            [IO.File]::Move($staged, $program)
        } catch {
            if ([IO.File]::Exists($old)) { [IO.File]::Move($old, $program) }
            [IO.File]::Delete($staged)
            throw
        }
        # One that is still running stays until a later upgrade.
        Get-ChildItem -LiteralPath $Folder -Filter 'tomc.exe.*.old' | Remove-Item -ErrorAction SilentlyContinue
    }

    function Install-Release([string]$Url, [string]$Work) {
        $sums = [IO.File]::ReadAllLines((Save-ReleaseFile $Url 'SHA256SUMS' $Work))
        $pattern = "^(?<hash>[0-9a-f]{64}) [ *](?<name>tomc-(?<version>[0-9.]+)-$target)\.tar\.gz$"
        $listed = $sums | Select-String -Pattern $pattern | Select-Object -Last 1
        if (-not $listed) {
            throw (New-Failure $unsupportedSystem "$Url/SHA256SUMS lists no package for $target.")
        }
        $fields = $listed.Matches[0].Groups
        $name = $fields['name'].Value
        $offered = [version]$fields['version'].Value

        $installed = Get-VersionOf $program
        if ((Test-Path -LiteralPath $receipt) -and $installed -and $installed -ge $offered) {
            Write-Output "tomc $installed is installed, and the release is $offered. There is nothing newer."
            return
        }
        $archive = Save-ReleaseFile $Url "$name.tar.gz" $Work
        if ((Get-FileHash -LiteralPath $archive -Algorithm SHA256).Hash -ne $fields['hash'].Value) {
            throw (New-Failure $wrongHash "$name.tar.gz is not the file that was published: its SHA-256 differs.")
        }
        # The tar of Git for Windows takes a drive letter for a host, so it is given no full path.
        Push-Location -LiteralPath $Work
        try { tar -xzf "$name.tar.gz" } finally { Pop-Location }

        $newProgram = Join-Path (Join-Path $Work $name) 'tomc.exe'
        $version = Get-VersionOf $newProgram
        if (-not $version) {
            throw (New-Failure $unsupportedSystem 'The new program does not run on this system.')
        }
        Set-Program $newProgram
        Write-Output "Installed tomc $version in $Folder."
    }

    # The registry is edited directly, because .NET's own functions would expand the user's %NAMES%.
    function Set-OnPath([bool]$IsWanted) {
        $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
        try {
            $entries = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' -ne '')
            if (($entries -contains $Folder) -eq $IsWanted) { return }
            $entries = if ($IsWanted) { $entries + $Folder } else { $entries -ne $Folder }
            $key.SetValue('Path', ($entries -join ';'), 'ExpandString')
        } finally {
            $key.Close()
        }
        # Deleting a variable that is not there still tells Explorer to read the environment again.
        [Environment]::SetEnvironmentVariable('TOMC_NO_SUCH_VARIABLE', [NullString]::Value, 'User')
        if ($IsWanted) { Write-Output "Added $Folder to your PATH." }
    }

    function Install-Tomc {
        $url = Get-ReleaseUrl
        $work = Join-Path ([IO.Path]::GetTempPath()) "tomc-$([guid]::NewGuid())"
        [void][IO.Directory]::CreateDirectory($work)
        try {
            Install-Release $url $work
        } finally {
            Remove-Item -LiteralPath $work -Recurse -Force -ErrorAction SilentlyContinue
        }
        [IO.File]::WriteAllText($receipt, "$url`n")

        if (-not $NoModifyPath) {
            Set-OnPath $true
            if (($env:Path -split ';') -notcontains $Folder) { $env:Path += ";$Folder" }
        }
    }

    try {
        if ($OnlyPath) {
            Set-OnPath ($OnlyPath -eq 'Add')
            return
        }
        Install-Tomc
    } catch {
        # Under "irm | iex" there is no script file, and "exit" would close the user's window.
        if (-not $PSCommandPath) { throw }
        [Console]::Error.WriteLine("error: $($_.Exception.Message)")
        $exitCode = $_.Exception.Data['ExitCode']
        if ($exitCode) { exit $exitCode } else { exit 1 }
    }

    if ($NoSetup) { return }
    if ([Console]::IsInputRedirected -or [Console]::IsOutputRedirected) {
        Write-Output "Next: & '$($program -replace "'", "''")' setup"
    } else {
        # This leaves the console to the program, whatever pipeline the script runs in.
        (Start-Process -FilePath $program -ArgumentList 'setup' -NoNewWindow -PassThru).WaitForExit()
    }
}
