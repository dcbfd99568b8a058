@echo off
rem Runs the tests. Any arguments go to pytest.
setlocal
call "%~dp0setup.cmd" dev
if not %errorlevel%==0 exit /b 1
cd /d "%~dp0.."
.venv\Scripts\python.exe -m pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal %*
exit /b %errorlevel%
