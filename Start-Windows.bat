@echo off
rem Double-click this file to play. It installs what is missing, starts the table and opens the browser.
rem Arguments go to "companion serve". scripts/start takes the same steps on macOS and Linux.
setlocal
title Table Companion
pushd "%~dp0"
if not exist pyproject.toml goto packed
set "OWN=%CD%\.venv-start"
set "PYTHON=%OWN%\venv\Scripts\python.exe"
fc /b pyproject.toml "%OWN%\installed" >nul 2>&1
if not %errorlevel%==0 goto install
"%PYTHON%" -c "pass" >nul 2>&1
if not %errorlevel%==0 goto install

:serve
echo The table runs until you close this window. Zum Beenden dieses Fenster schliessen.
"%PYTHON%" -m companion serve --browser %*
if not %errorlevel%==0 goto stop
exit /b 0

:install
echo Installing Table Companion. This needs the internet, once.
echo Table Companion wird installiert. Das braucht einmal das Internet.
set "PATH=%PATH%;%OWN%"
set "UV_UNMANAGED_INSTALL=%OWN%"
rem Folders that OneDrive keeps take no hard links.
set "UV_LINK_MODE=copy"
where /q uv
if not %errorlevel%==0 powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"
"%PYTHON%" -c "pass" >nul 2>&1
if not %errorlevel%==0 uv venv --quiet --clear --managed-python --python 3.13 "%OWN%\venv"
uv pip install --python "%PYTHON%" --only-binary :all: --editable .
if not %errorlevel%==0 goto failed
copy /b /y pyproject.toml "%OWN%\installed" >nul
goto serve

:packed
echo Unpack the ZIP file first: right-click it and choose "Extract All".
echo Entpacke zuerst die ZIP-Datei: Rechtsklick, dann "Alle extrahieren".
goto stop

:failed
echo Could not install. Check the internet connection and the free space, then start again.
echo Die Installation ging nicht. Sieh nach Internetverbindung und freiem Platz, dann starte neu.

:stop
pause
exit /b 1
