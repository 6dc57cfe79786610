### Importing and exporting notebooks.

the_notebook = The notebook
exported = Exported { COUNT($entries, "entry") } of "{ $name }", as written: neither redacted nor encrypted.
partly_imported = Only { NUMBER($added) } of { NUMBER($total) } were imported.
fix_partly_imported = Importing again adds the rest.
summary_is_scattered = The summary of { $first }-{ $last } covers entries that are not together here.
store_is_empty = That { $format } store is empty.
to_import_into = imported into
unsound_entry = Entry { $id } is empty, binary or out of order.
imported = Imported { COUNT($entries, "entry") } and { COUNT($summaries, "summary") } from { $format } into "{ $name }"; { NUMBER($already_here) } already there, { NUMBER($skipped) } skipped.
recovery_key = Keep this recovery key somewhere safe: { $key }
would_decrypt = The store is encrypted, and nothing was imported, since its notes would have become plain text.
fix_would_decrypt = Run it again with --encrypt to keep them encrypted, or with --plain.
    .window = Choose whether to keep them encrypted.
undated = The source gives no date for { COUNT($entries, "entry") }. They are listed under { $day }, and count as older than the notes that you have saved here.
