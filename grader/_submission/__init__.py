"""From a handed-in file to cells and statements. Nothing here runs student code."""
