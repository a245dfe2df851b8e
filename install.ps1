# Installs or upgrades tidemark from a release, under your home, and wires the agents that it finds.
# Windows PowerShell 5.1 must be able to read this file, so it keeps to ASCII and to that version's syntax.
$ErrorActionPreference = 'Stop'
# The progress bar makes a download many times slower in 5.1.
$ProgressPreference = 'SilentlyContinue'

$usage = @'
usage: powershell -ExecutionPolicy Bypass -File install.ps1 SOURCE [--cli-only] [--sha256 SUM] [OPTION...]

  SOURCE        a release's URL or folder, or the URL or path of one archive in it
  --cli-only    take the CLI alone from the release: one binary, slower hooks
  --sha256 SUM  the archive's checksum, in place of the SHA256SUMS file beside it
  OPTION        after SOURCE, passed on to "tidemark install-hooks": --cli NAME, --statusline, --dry-run, ...

The binaries go to $env:TIDEMARK_HOME\bin, by default .tidemark\bin in your user folder.
'@

function Read-Request($words) {
  $request = @{ Source = ''; Sum = ''; Product = 'tidemark'; Options = @(); Help = $false }
  for ($at = 0; $at -lt $words.Count; $at++) {
    $word = [string]$words[$at]
    if ($word -in '-h', '--help') { $request.Help = $true }
    elseif ($word -eq '--cli-only') { $request.Product = 'tidemark-cli' }
    elseif ($word -like '--sha256=*') { $request.Sum = $word.Substring('--sha256='.Length) }
    elseif ($word -eq '--sha256') {
      if (++$at -eq $words.Count) { throw '--sha256 needs a checksum.' }
      $request.Sum = [string]$words[$at]
    }
    elseif ($request.Source) { $request.Options += $word }
    elseif ($word -like '-*') { throw "${word}: name the release or the archive first. See --help." }
    else { $request.Source = $word }
  }
  $request
}

# .NET's own working folder is not PowerShell's.
function Get-FullPath($path) {
  $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($path)
}

function Copy-FromRelease($from, $to, $remedy) {
  try {
    if ($from -match '^https?://') {
      # -OutFile would take the brackets in a folder's name for a wildcard.
      $response = Invoke-WebRequest -UseBasicParsing -Uri $from
      [IO.File]::WriteAllBytes($to, $response.RawContentStream.ToArray())
    }
    else { [IO.File]::Copy((Get-FullPath $from), $to) }
  }
  catch { throw "${from}: cannot be read ($($_.Exception.GetBaseException().Message)). $remedy" }
}

function Find-Archive($request, $work) {
  $folder = $request.Source.TrimEnd('/', '\')
  $wanted = "$($request.Product)-[0-9]*-windows-x64.tar.xz"
  if ($request.Source -match '^(?:(.*)[\\/])?([^\\/]+\.tar\.xz)$') {
    $folder = if ($Matches[1]) { $Matches[1] } else { '.' }
    $wanted = $Matches[2]
    if ($request.Sum) { return @{ Folder = $folder; Name = $wanted; Sum = $request.Sum } }
  }
  $sums = Join-Path $work 'SHA256SUMS'
  Copy-FromRelease "$folder/SHA256SUMS" $sums 'Check the address, or name an archive and pass --sha256 SUM.'
  foreach ($line in [IO.File]::ReadAllLines($sums)) {
    if ($line -match '^\s*(\w+)\s+\*?([^\\/]+?)\s*$' -and $Matches[2] -like $wanted) {
      $sum = if ($request.Sum) { $request.Sum } else { $Matches[1] }
      return @{ Folder = $folder; Name = $Matches[2]; Sum = $sum }
    }
  }
  throw "$folder/SHA256SUMS: lists no $wanted. If the release has none for windows-x64, install through npm."
}

# The tar of Windows 10 cannot read xz. Git brings one that can, in folders that are not on PATH.
function Expand-Release($name, $work) {
  $path = $env:PATH
  Push-Location -LiteralPath $work
  try {
    foreach ($git in @(Get-Command git -CommandType Application -ErrorAction Ignore)) {
      $top = Split-Path (Split-Path $git.Path)
      $env:PATH += ('', "$top/usr/bin", "$top/mingw64/bin") -join [IO.Path]::PathSeparator
    }
    $tar = Get-Command tar -All -CommandType Application -ErrorAction Ignore |
      Where-Object { (& $_.Path --version) -match 'liblzma|GNU' } | Select-Object -First 1
    if (-not $tar) { throw "${name}: no tar on this machine reads xz. Install Git for Windows, which brings one." }
    # Relative names only: GNU tar takes "C:" for a remote machine.
    & $tar.Path -xf archive.tar.xz --strip-components=1
    if ($LASTEXITCODE -ne 0) { throw "${name}: cannot be unpacked. Check the free space." }
  }
  finally {
    Pop-Location
    $env:PATH = $path
  }
}

function Test-Program($program) {
  try { [bool](& $program --version) -and $LASTEXITCODE -eq 0 } catch { $false }
}

function Install-Release($request) {
  if ($request.Source -notmatch '^https?://' -and -not (Test-Path -LiteralPath $request.Source)) {
    throw "$($request.Source): no such file or folder. Check the path."
  }
  $state = if ($env:TIDEMARK_HOME) { Get-FullPath $env:TIDEMARK_HOME } else { Join-Path $env:USERPROFILE '.tidemark' }
  # On the disk that the binaries go to, so that they can be linked into place.
  $work = Join-Path $state ".install-$([IO.Path]::GetRandomFileName())"
  try { $null = [IO.Directory]::CreateDirectory($work) }
  catch { throw "${state}: cannot be written. Set TIDEMARK_HOME to a folder of yours." }
  try {
    $archive = Find-Archive $request $work
    $file = Join-Path $work 'archive.tar.xz'
    Copy-FromRelease "$($archive.Folder)/$($archive.Name)" $file 'Check the address.'
    $actual = (Get-FileHash -LiteralPath $file -Algorithm SHA256).Hash.ToLower()
    if ($actual -ne $archive.Sum) {
      throw "$($archive.Name): its checksum is $actual, not $($archive.Sum). Nothing was installed; download it again."
    }
    Expand-Release $archive.Name $work
    $cli = Join-Path $work 'bin/tidemark.exe'
    if (-not (Test-Program $cli)) {
      throw "$($archive.Name): does not run on this machine. Take the archive for windows-x64, or install through npm."
    }
    $options = $request.Options
    & $cli install-hooks @options
  }
  finally {
    # A virus scanner may still hold a file, which is no reason to call the install a failure.
    Remove-Item -LiteralPath $work -Recurse -Force -ErrorAction Continue
    if (-not [IO.Directory]::GetFileSystemEntries($state)) { [IO.Directory]::Delete($state) }
  }
}

# Nothing runs until here, so a download of this script that is cut short does nothing.
try {
  $request = Read-Request $args
  if ($request.Help) { $usage; exit 0 }
  if (-not $request.Source) { [Console]::Error.WriteLine($usage); exit 2 }
  Install-Release $request
  exit $LASTEXITCODE
}
catch {
  [Console]::Error.WriteLine("install.ps1: $($_.Exception.Message)")
  exit 1
}
