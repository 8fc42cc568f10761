"""From text to tokens: language, word splitting, stems."""
