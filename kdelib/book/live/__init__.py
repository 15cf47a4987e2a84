"""Python in the page: a chapter's cells run again in the reader's browser, on Pyodide."""
