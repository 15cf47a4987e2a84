// The editor. publish.py joins this to the CodeMirror bundle, and cells.js loads both when asked.
window.kdeEditor = ({ parent, code, label, onChange }) => {
  const { EditorView, HighlightStyle, keymap, tags, ...cm } = kdeCodeMirror;
  const colors = HighlightStyle.define([
    { tag: [tags.keyword, tags.bool, tags.null], class: "kde-keyword" },
    { tag: tags.string, class: "kde-string" },
    { tag: tags.number, class: "kde-number" },
    { tag: tags.comment, class: "kde-comment" },
  ]);
  const view = new EditorView({
    parent,
    doc: code,
    extensions: [
      cm.pythonLanguage,
      cm.lineNumbers(),
      cm.history(),
      cm.bracketMatching(),
      cm.indentOnInput(),
      cm.indentUnit.of("    "),
      cm.syntaxHighlighting(colors),
      keymap.of([{ key: "Mod-Enter", shift: () => true, run: () => true }, { key: "Shift-Enter", run: () => true }]), // cells.js runs the cell
      keymap.of([cm.indentWithTab, ...cm.defaultKeymap, ...cm.historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: 0 }),
      EditorView.domEventHandlers({ blur: () => view.setTabFocusMode(true), mousedown: () => view.setTabFocusMode(false) }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        view.setTabFocusMode(!view.hasFocus);
        onChange(update.state.doc.toString());
      }),
    ],
  });
  view.setTabFocusMode(true); // Tab indents only once the reader is at work here, and so traps no one
  return view;
};
