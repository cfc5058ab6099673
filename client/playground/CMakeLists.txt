find_package(Boost 1.81 REQUIRED)
find_path(CODEMIRROR_DIR lib/codemirror.js PATHS /usr/share/javascript/codemirror REQUIRED
          DOC "CodeMirror 5, as in Debian's libjs-codemirror or npm's codemirror@5")

sandglass_library(playground PUBLIC sandglass_client PRIVATE Boost::headers)

sandglass_embed(sandglass_playground kPageHtml page/index.html)
sandglass_embed(sandglass_playground kPageCss page/style.css)
sandglass_embed(sandglass_playground kPageAppJs page/app.js)
sandglass_embed(sandglass_playground kPageEditorJs page/editor.js)
sandglass_embed(sandglass_playground kPageExamplesJs page/examples.js)
sandglass_embed(sandglass_playground kPagePanelsJs page/panels.js)
sandglass_embed(sandglass_playground kCodeMirrorCss ${CODEMIRROR_DIR}/lib/codemirror.css)
sandglass_embed(sandglass_playground kCodeMirrorJs ${CODEMIRROR_DIR}/lib/codemirror.js)
sandglass_embed(sandglass_playground kCodeMirrorModeJs
                ${CODEMIRROR_DIR}/mode/javascript/javascript.js)
