-- Lays out the questions of `kdelib.exercises.ask`, which a cell hands over as a block of JSON.
-- `gather` runs before solutions are withheld, and one of the layouts after.

local M = {}
local FORMAT = "kdelib-ask"

local function questions_in(element)
  local asked
  element:walk({ RawBlock = function(block) if block.format == FORMAT then asked = pandoc.json.decode(block.text, false) end end })
  return asked
end

-- Built from what is public, so that nothing secret can be left in by oversight.
local function without_answers(asked)
  local parts = {}
  for i, part in ipairs(asked.parts) do
    parts[i] = { kind = part.kind, label = part.label, options = part.options, starter = part.starter, key = part.open_key, uses = part.open_uses }
  end
  return { parts = parts, hint = "", withheld = true }
end

-- Moves each set of questions into the exercise before it, and drops the cell that asked them.
function M.gather(document, withheld)
  local found, current = {}, nil
  document = document:walk({
    traverse = "topdown",
    Div = function(div)
      if div.identifier:match("^exr%-") then current = div.identifier end
      local asked = div.classes:includes("cell") and questions_in(div)
      if not asked then return nil end
      if not current then error("`ask` must come after its exercise, a div such as ::: {#exr-name}") end
      if found[current] then error(current .. " has two calls of `ask`. Put all its questions in one.") end
      found[current] = asked
      return {}, false
    end,
  })
  return document:walk({
    Div = function(div)
      local asked = found[div.identifier]
      if not asked then return nil end
      div.content:insert(pandoc.RawBlock(FORMAT, pandoc.json.encode(withheld and without_answers(asked) or asked)))
      return div
    end,
  }), found
end

local function laid_out(document, layout)
  return document:walk({
    Div = function(div)
      local asked = div.identifier:match("^exr%-") and questions_in(div)
      if not asked then return nil end
      div.content = div.content:walk({ RawBlock = function(block) return block.format == FORMAT and {} or nil end })
      div.content:extend(layout(asked, div))
      return div
    end,
  })
end

-- The author's Markdown, on one line, where "1." or "- " starts no list.
local function words(text)
  local inlines = pandoc.utils.blocks_to_inlines(pandoc.read("x " .. text:gsub("%s+", " "), "markdown").blocks)
  return pandoc.Inlines({ table.unpack(inlines, 3) })
end

local function starter(part)
  return pandoc.CodeBlock(part.starter, { class = "python" })
end

local function lettered(options)
  return pandoc.OrderedList(pandoc.List(options):map(function(option) return pandoc.Plain(words(option)) end), pandoc.ListAttributes(1, "UpperAlpha", "Period"))
end

-- With nothing to press: for slides and paper, and for a page that has no answers.
local function plainly(part)
  if part.kind == "code" then return { starter(part) } end
  if part.kind == "choice" then return { pandoc.Para(words(part.label)), lettered(part.options) } end
  return { pandoc.Para(words(part.label) .. { pandoc.Space(), pandoc.Str(("_"):rep(8)) }) }
end

local function labelled_hint(asked)
  return asked.hint == "" and {} or { pandoc.Para({ pandoc.Emph("Hint."), pandoc.Space() } .. words(asked.hint)) }
end

local function folded_hint(asked)
  if asked.hint == "" then return {} end
  return { pandoc.RawBlock("html", '<details class="kde-hint"><summary>Hint</summary>\n'), pandoc.Para(words(asked.hint)), pandoc.RawBlock("html", "</details>") }
end

function M.slides(document)
  return laid_out(document, function(asked)
    local blocks = pandoc.Blocks({})
    for _, part in ipairs(asked.parts) do blocks:extend(plainly(part)) end
    return blocks
  end)
end

function M.paper(document)
  return laid_out(document, function(asked)
    local blocks = pandoc.Blocks({})
    for _, part in ipairs(asked.parts) do blocks:extend(plainly(part)) end
    return blocks .. labelled_hint(asked)
  end)
end

-- The page

local function tags(before, inlines, after)
  return pandoc.Plain({ pandoc.RawInline("html", before) } .. inlines .. { pandoc.RawInline("html", after) })
end

local function attribute(text)
  return (text:gsub('[&<"]', function(mark) return "&#" .. mark:byte() .. ";" end))
end

local function field(part, name)
  local tag = part.kind == "choice" and "fieldset" or "div"
  local fingerprint = pandoc.utils.sha1(name .. part.label .. table.concat(part.options or {}, "\n")):sub(1, 8)
  local open = ('<%s class="kde-part" data-question="%s" data-ranges="%s">'):format(tag, fingerprint, attribute(part.ranges))
  local blocks = pandoc.Blocks({ pandoc.RawBlock("html", open) })
  if part.kind == "choice" then
    blocks:insert(tags("<legend>", words(part.label), "</legend>"))
    for i, option in ipairs(part.options) do
      blocks:insert(tags(('<label><input type="radio" name="%s" value="%d"><span>'):format(name, i - 1), words(option), "</span></label>"))
    end
  else -- a phone's keypad for numbers has no minus, slash or per cent
    blocks:insert(tags("<label><span>", words(part.label), ('</span><input type="text" name="%s" maxlength="40" spellcheck="false" autocapitalize="off" enterkeyhint="go"></label>'):format(name)))
  end
  return blocks .. { pandoc.RawBlock("html", '<div class="kde-word" role="status"></div></' .. tag .. ">") }
end

local function editor(part)
  local check = ('from kdelib.exercises import check; check(%s, "%s")'):format(part.label, part.key)
  return pandoc.Div(starter(part), { class = "kde-cell", ["data-check"] = check, ["data-uses"] = part.uses })
end

local function for_page(asked, exercise)
  local blocks, fields = pandoc.Blocks({}), pandoc.Blocks({})
  for i, part in ipairs(asked.parts) do
    if part.kind == "code" then
      blocks:insert(editor(part))
    else
      fields:extend(asked.withheld and plainly(part) or field(part, "answer" .. i))
    end
  end
  if #fields > 0 and not asked.withheld then
    fields:insert(1, pandoc.RawBlock("html", '<form class="kde-answers" autocomplete="off" data-exercise="' .. attribute(exercise.identifier) .. '">'))
    fields:insert(pandoc.RawBlock("html", "<button disabled>Check</button></form>"))
  end
  return blocks .. fields .. folded_hint(asked)
end

function M.page(document)
  if not questions_in(document) then return document end
  quarto.doc.add_html_dependency({
    name = "kdelib-exercises",
    stylesheets = { "exercises.css" },
    scripts = { { path = "exercises.js", attribs = { defer = "" } } },
  })
  return laid_out(document, for_page)
end

-- Notebooks

local function cell(lines, attributes)
  return pandoc.Div(pandoc.CodeBlock(table.concat(lines, "\n"), { class = "python cell-code" }), attributes or { class = "cell" })
end

-- Where a student puts an answer. No two exercises share a name, since an autograder looks last.
function M.variable(exercise, part, i)
  return part.kind == "code" and part.label or ("%s_%d"):format(exercise:gsub("^exr%-", ""):gsub("[^%w]", "_"):gsub("^%d", "q%0"), i)
end

local function for_notebook(asked, exercise)
  local blocks, work, blanks = pandoc.Blocks({}), pandoc.Blocks({}), {}
  local checks = { "# Run this cell to check your work.", "from kdelib.exercises import check", "" }
  for i, part in ipairs(asked.parts) do
    local name = M.variable(exercise.identifier, part, i)
    if part.kind == "code" then
      work:insert(cell({ part.starter }))
    else
      blocks:insert(pandoc.Para({ pandoc.Code(name), pandoc.Str(":"), pandoc.Space() } .. words(part.label)))
      blocks:insert(part.options and lettered(part.options) or nil)
      table.insert(blanks, name .. " = ...  # " .. (part.options and "a letter in quotes" or "a number"))
    end
    table.insert(checks, ('check(%s, "%s", "%s")'):format(name, part.key, name))
  end
  if #blanks > 0 then work:insert(cell(blanks)) end
  checks[#checks] = checks[#checks] .. ";"
  exercise.classes:insert("kde-work")
  return blocks .. folded_hint(asked) .. work .. { cell(checks, { class = "cell kde-check" }) }
end

function M.notebook(document)
  return laid_out(document, for_notebook)
end

return M
