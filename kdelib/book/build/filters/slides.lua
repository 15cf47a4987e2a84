-- Turns an executed chapter into slides. Each figure, formula, listing and exercise gets one,
-- and the prose that leads up to it or follows it becomes the speaker's notes.

local function holds(block, kind, test)
  local found = false
  pandoc.Blocks({ block }):walk({ [kind] = function(element) found = found or test(element) end })
  return found
end

local function is(block, name)
  return block and block.t == "Div" and (block.classes:includes(name) or block.identifier:sub(1, #name + 1) == name .. "-")
end

local function is_formula(block)
  return block.t == "Para" and holds(block, "Math", function(math) return math.mathtype == "DisplayMath" end)
end

local function is_shown_code(code)
  return code.classes:includes("listing") or code.attributes["code-fold"] == "false"
end

-- A listing of several functions is too long for one slide.
local function by_function(cell)
  local parts = {}
  cell:walk({
    CodeBlock = function(code)
      if not code.classes:includes("listing") then return end
      for text in (code.text .. "\n\n\n"):gmatch("(.-)\n\n\n") do table.insert(parts, pandoc.CodeBlock(text, code.attr)) end
    end,
  })
  return #parts > 0 and parts or { cell }
end

function Pandoc(document)
  local blocks = document.blocks:walk({
    Link = function(link) return link.target:match("%.qmd") and link.content or nil end,
    Div = function(div) return div.classes:includes("solution") and {} or nil end,
    CodeBlock = function(code) return code.classes:includes("cell-code") and not is_shown_code(code) and {} or nil end,
  }):walk({ Div = function(div) return div.classes:includes("content-visible") and div.content or nil end })
  local slides, notes, section = pandoc.Blocks({}), pandoc.Blocks({}), nil

  local function slide(content, title, class)
    if #notes > 0 and #slides > 0 then
      slides:insert(pandoc.Div(notes, { class = "notes" }))
      notes = pandoc.Blocks({})
    end
    slides:insert(pandoc.Header(2, title or section or document.meta.title, { class = "scrollable " .. (class or "") }))
    slides:extend(content)
  end

  for i, block in ipairs(blocks) do
    local before, after = blocks[i - 1], blocks[i + 1]
    if block.t == "Header" then
      if block.level == 1 then document.meta.title = block.content else section = block.content end
    elseif is(block, "objectives") then
      slide(block.content, "You will be able to")
    elseif is(block, "fig") then
      slide({ pandoc.Div({ block, is(after, "task") and after or nil }, { class = "kde-stage" }) })
    elseif is(block, "exr") or is(block, "tbl") or block.t == "BulletList" or block.t == "OrderedList" then
      slide({ block }, nil, is(block, "exr") and "kde-exercise" or nil)
    elseif is_formula(block) then
      local leads_on = blocks[i + 2] and is_formula(blocks[i + 2])
      local words = pandoc.List({ before, block, not leads_on and after or nil })
      slide(words:filter(function(part) return part.t == "Para" end))
    elseif is(block, "cell") and section and holds(block, "CodeBlock", is_shown_code) then
      for _, part in ipairs(by_function(block)) do slide({ part }) end
    elseif block.t == "Para" then
      notes:insert(block)
    end
  end
  slides:insert(pandoc.Div(notes, { class = "notes" }))
  if holds(pandoc.Div(slides), "Cite", function(cite) return not cite.citations[1].id:find("-") end) then
    slides:extend({ pandoc.Header(2, "References"), pandoc.Div({}, { id = "refs" }) })
  end
  document.blocks = slides
  return document
end
