import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { yaml } from '@codemirror/lang-yaml';
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { properties } from '@codemirror/legacy-modes/mode/properties';
import { lintGutter, setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Annotation, EditorState, Transaction, type Extension, type Text } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { alpha, styled } from '@mui/material';
import { useEffect, useEffectEvent, useRef, type ReactElement } from 'react';
import { MONO } from '../shell/theme';

export type Language = 'text' | 'json' | 'yaml' | 'properties';

export interface CodeEditorProps {
  label: string;
  language: Language;
  value: string;
  /** Without it, the text is only shown. */
  onChange?: (value: string) => void;
  /** Marked in the text. Lines count from 1. */
  fault?: { line: number; message: string };
  maxHeight?: number | string;
}

const languages: Record<Language, () => Extension> = {
  text: () => EditorView.lineWrapping,
  json,
  yaml,
  properties: () => StreamLanguage.define(properties),
};

const Frame = styled('div')(({ theme: { palette } }) => ({
  minWidth: 0,
  '& .cm-editor': { maxHeight: 'inherit', fontSize: '0.8125rem', '&.cm-focused': { outline: 'none' } },
  '& .cm-editor .cm-scroller': { fontFamily: MONO, fontVariantLigatures: 'none', lineHeight: 1.65 },
  '& .cm-editor .cm-content': { caretColor: palette.text.primary, paddingBlock: 10, outline: 'none' },
  '& .cm-editor .cm-gutters': { background: palette.background.paper, color: palette.text.secondary, border: 0 },
  '& .cm-editor .cm-lineNumbers .cm-gutterElement': { minWidth: 40 },
  '& .cm-editor.cm-focused .cm-gutters': { boxShadow: `inset 2px 0 ${palette.primary.main}` },
  '& .cm-editor :is(.cm-panels, .cm-tooltip)': {
    background: palette.background.default,
    color: palette.text.primary,
    borderColor: palette.divider,
  },
  '& .cm-editor :is(.cm-button, .cm-textfield)': { background: palette.background.paper, color: 'inherit' },
  '& .cm-editor .cm-searchMatch': { background: alpha(palette.warning.light, 0.3) },
  '& .cm-editor .cm-specialChar': { color: palette.error.main },
  '& :is(.tok-propertyName, .tok-definition)': { color: palette.primary.main },
  '& .tok-string': { color: palette.success.main },
  '& :is(.tok-number, .tok-bool, .tok-keyword, .tok-labelName)': { color: palette.warning.main },
  '& :is(.tok-comment, .tok-punctuation, .tok-meta)': { color: palette.text.secondary },
}));

/** Marks a change that came from the `value` property, which the owner need not be told of. */
const fromOwner = Annotation.define<true>();

function diagnosticOf(doc: Text, { line, message }: { line: number; message: string }): Diagnostic {
  const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return { from, to, message, severity: 'error' };
}

export function CodeEditor({ label, language, value, onChange, fault, maxHeight }: CodeEditorProps): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const isEditable = onChange !== undefined;
  const currentValue = useEffectEvent(() => value);
  const report = useEffectEvent((text: string) => onChange?.(text));

  useEffect(() => {
    const doc = currentValue();
    const editor = new EditorView({
      parent: frame.current!,
      doc,
      extensions: [
        // CodeMirror reads a CR as a line break and writes it back as LF. A text that has some must keep them.
        doc.includes('\r') ? EditorState.lineSeparator.of('\n') : [],
        EditorState.readOnly.of(!isEditable),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        lineNumbers(),
        lintGutter(),
        highlightSpecialChars(),
        history(),
        indentOnInput(),
        bracketMatching(),
        syntaxHighlighting(classHighlighter),
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        languages[language](),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((change) => change.annotation(fromOwner))) report(state.sliceDoc());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label, language, isEditable]);

  useEffect(() => {
    const { state } = view.current!;
    if (state.sliceDoc() === value) return;
    view.current!.dispatch({
      changes: { from: 0, to: state.doc.length, insert: value },
      annotations: [fromOwner.of(true), Transaction.addToHistory.of(false)],
    });
  }, [value]);

  useEffect(() => {
    const { state } = view.current!;
    view.current!.dispatch(setDiagnostics(state, fault ? [diagnosticOf(state.doc, fault)] : []));
  }, [fault]);

  return <Frame ref={frame} sx={{ maxHeight: maxHeight ?? 'max(240px, 100vh - 380px)' }} />;
}
