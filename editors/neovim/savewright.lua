-- Savewright for Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.
vim.filetype.add({
  extension = { saveschema = 'saveschema' },
  pattern = { ['.*/schemas/.*%.history'] = 'savehistory' },
})

vim.api.nvim_create_autocmd('FileType', {
  pattern = { 'saveschema', 'savehistory' },
  command = 'setlocal commentstring=//\\ %s expandtab shiftwidth=4',
})

vim.lsp.config('savewright', {
  cmd = { 'savewright', 'lsp' },
  filetypes = { 'saveschema', 'savehistory', 'rust' },
  -- One server for a whole workspace, since its crates can share derived types.
  root_markers = { 'Cargo.lock', '.git', 'schemas' },
})
vim.lsp.enable('savewright')
