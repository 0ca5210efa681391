@echo off
rem The croft command of the desktop app.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Croft.exe" "%~dp0..\app.asar\out\main\cli.js" %*
