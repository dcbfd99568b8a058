@echo off
rem Opens the sample, or passes any arguments on to treeviewer.
setlocal
call "%~dp0setup.cmd"
if not %errorlevel%==0 exit /b 1
rem Options alone, such as --screenshot, are for the sample too. A file that is named takes its place.
set "first=%~1"
set "sample="
if not defined first set "first=--"
if "%first:~0,2%"=="--" set "sample=--sample"
"%~dp0..\.venv\Scripts\python.exe" -m treeviewer %sample% %*
exit /b %errorlevel%
