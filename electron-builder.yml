# Each system packages its own app, from the native modules that npm installed there.
appId: app.croft.desktop
copyright: MIT licensed
artifactName: croft-${version}-${os}-${arch}.${ext}
directories:
  output: dist
  buildResources: packaging
publish: null
# Every native module uses Node-API, so Electron loads it as it was built for Node.
npmRebuild: false
electronLanguages: [en, en-US, en-GB]

files:
  - out/{main,preload,renderer}/**
  - resources/**
  - LICENSE
  - '!**/*.{map,d.mts,d.cts,pdb}'
  # Sources, and the binaries of other systems.
  - '!**/node_modules/better-sqlite3/{deps,src}/**'
  - '!**/node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
  - '!**/node_modules/node-pty/{deps,scripts,src,third_party}/**'
  - '!**/node_modules/node-pty/prebuilds/!(${platform}-${arch})/**'
  - '!**/node_modules/onnxruntime-node/bin/*/!(${platform})/**'
  - '!**/node_modules/onnxruntime-node/bin/*/*/!(${arch})/**'
  - '!**/node_modules/@node-llama-cpp/!(${os}-${arch}|${os}-${arch}-metal|${os}-${arch}-vulkan)/**'
  - '!**/node_modules/{@parcel,@napi-rs}/*-musl/**'
  # CUDA's are over 500 MB. Vulkan drives the same cards.
  - '!**/node_modules/onnxruntime-node/bin/**/*_{cuda,tensorrt}.*'
  # For compiling llama.cpp, which Croft never does.
  - '!**/node_modules/node-llama-cpp/llama/gitRelease.bundle'
  # Croft takes only the macOS profile from it, and none of its helper programs.
  - '!**/node_modules/@anthropic-ai/sandbox-runtime/vendor/**'
  # Croft only parses with the compiler, and reads four other languages with tree-sitter.
  - '!**/node_modules/typescript/{bin/**,lib/*/**,lib/!(typescript.js)}'
  - '!**/node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-!(c-sharp|go|python|rust).wasm'

asar:
  smartUnpack: false
# The system can load a library or start a program only from a real file.
asarUnpack:
  - '**/*.node'
  - '**/node_modules/node-pty/{build,prebuilds}/**'
  - '**/node_modules/onnxruntime-node/bin/**'
  - '**/node_modules/@node-llama-cpp/**'

electronFuses:
  # Terminals, models, the keychain, custom steps and `croft` itself run this binary as Node.
  runAsNode: true
  # Off, it would also ignore NODE_EXTRA_CA_CERTS, which a model server with a private CA needs.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false
  # The window has no cookies, and this would ask for the keychain at every start.
  enableCookieEncryption: false
  # Setting a fuse breaks Electron's signature, and Apple silicon runs nothing without one.
  resetAdHocDarwinSignature: true

linux:
  # No AppImage: it is mounted somewhere new at each start, and MCP clients keep Croft's path.
  target: [deb, tar.gz]
  # `croft` is the command line.
  executableName: croft-desktop
  syncDesktopName: true
  icon: packaging/icons/linux
  category: Utility
  maintainer: Croft
  extraResources: [{ from: packaging/bin/croft, to: bin/croft }]
deb:
  recommends: [bubblewrap]

mac:
  target: [dmg, zip]
  icon: packaging/icons/icon.icns
  category: public.app-category.productivity
  extraResources: [{ from: packaging/bin/croft, to: bin/croft }]

win:
  target: [nsis]
  icon: packaging/icons/icon.ico
  extraResources: [{ from: packaging/bin/croft.cmd, to: bin/croft.cmd }]
