-- Drives the server from Neovim's own client, in a folder whose schema is released as version 1:
-- nvim --clean --headless -l test.lua
dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), 'savewright.lua'))
vim.cmd('filetype on')

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
end

local function await(what, condition)
  local diagnostics = function()
    return vim.inspect(vim.diagnostic.get())
  end
  if not vim.wait(30000, condition, 10) then
    error(('no %s in:\n%s\n%s'):format(what, text(), diagnostics()))
  end
  print('ok: ' .. what .. '\n')
end

local function await_text(piece)
  await(piece, function()
    return text():find(piece, 1, true) ~= nil
  end)
end

local function await_codes(expected)
  await('errors [' .. expected .. ']', function()
    local codes = vim.tbl_map(function(each)
      return each.code
    end, vim.diagnostic.get(0))
    table.sort(codes)
    return table.concat(codes, ' ') == expected
  end)
end

local function go(pattern)
  assert(vim.fn.search(pattern, 'cw') > 0, pattern)
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, 'utf-16')
  return vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, 30000)[1].result
end

local function fix(pattern, words)
  go(pattern)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find(words, 1, true) ~= nil
    end,
  })
end

local function savewright(command)
  local ran = vim.system({ 'savewright', command }):wait()
  assert(ran.code == 0, ran.stderr)
end

vim.cmd.edit('schemas/game.saveschema')
await('colours', function()
  local tokens = vim.lsp.semantic_tokens.get_at_pos(0, 0, 0)
  return tokens ~= nil and tokens[1] ~= nil and tokens[1].type == 'keyword'
end)

-- The name stands behind an emoji, in a file with CRLF.
go('hp:')
vim.lsp.buf.rename('health')
await_text('rename Player.hp -> health')
await_text('/* 😀 */ 1 health: u16')
await_text('save Game version 2')
go('health:')
assert(ask('hover').contents.value:find('added in 1, `hp` until 1', 1, true), 'the story')

vim.cmd('%s/2 mana: u16/2 mana: string/')
await_codes('type-changed')
fix('mana:', 'convert Player.mana')
await_codes('hook-missing')
fix('^migration', 'stub')
await_codes('')

go('mana:')
vim.cmd('normal! o')
assert(ask('completion')[1].label == '3', 'the next free ID')
vim.api.nvim_set_current_line('3   luck :u8')
vim.lsp.buf.format({ timeout_ms = 30000 })
await_text('\n    3 luck: u8\n')

go('player: \\zsPlayer')
vim.lsp.buf.definition()
await('definition', function()
  return vim.api.nvim_get_current_line() == 'struct Player {'
end)

vim.cmd('silent wall')
savewright('lint')
assert(not vim.fn.readblob('schemas/game.saveschema'):find('[^\r]\n'), 'a line without CRLF')
assert(vim.fn.readblob('src/migrations/v1_to_v2.rs'):find('fn player_mana', 1, true), 'the stub')

-- As a checkout would.
os.rename('schemas/game.history', 'game.history')
await_codes('version-gap')
os.rename('game.history', 'schemas/game.history')
await_codes('')
