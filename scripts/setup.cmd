@echo off
rem Makes .venv with treeviewer in it. "dev" adds the test tools.
setlocal
cd /d "%~dp0.."
set "extras="
if not "%~1"=="" set "extras=[%~1]"

rem The stamp is a copy of the pyproject.toml that was installed, so that later starts are instant.
set "stamp=.venv\installed%extras%"
if not exist .venv\Scripts\python.exe goto find_python
.venv\Scripts\python.exe -c "import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:], False))" pyproject.toml "%stamp%" 2>nul
if %errorlevel%==0 exit /b 0
.venv\Scripts\python.exe -m pip --version >nul 2>nul
if %errorlevel%==0 goto install

:find_python
set "check=import sys; sys.exit(sys.version_info < (3, 11))"
set "found=%PYTHON%"
if not defined PYTHON set "found=python"
"%found%" -c "%check%" >nul 2>nul
if %errorlevel%==0 goto make_venv
set "found=py"
"%found%" -c "%check%" >nul 2>nul
if %errorlevel%==0 goto make_venv
echo treeviewer needs Python 3.11 or later. Install it, or name it in PYTHON. 1>&2
exit /b 1

:make_venv
"%found%" -m venv --clear .venv
if not %errorlevel%==0 exit /b 1

:install
echo Installing treeviewer into .venv; the first time, this takes a minute or two. 1>&2
.venv\Scripts\python.exe -m pip install --quiet --disable-pip-version-check --editable ".%extras%" 1>&2
if not %errorlevel%==0 exit /b 1
copy /y /b pyproject.toml "%stamp%" >nul
copy /y /b pyproject.toml .venv\installed >nul
exit /b 0
