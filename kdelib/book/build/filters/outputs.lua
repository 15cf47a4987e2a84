-- What cells print and draw, made fit to publish.

local common = require("common")
local outputs = {}

local function report(block)
  local text = block.text:match("%a*Warning:%s*[^\n]*") or block.text:match("[^\n]*")
  io.stderr:write("WARNING: left out of " .. common.page() .. ": " .. text .. "\n")
  return {}
end

local function without_warnings(document, typed)
  return document:walk({
    Div = function(div)
      if not div.classes:includes("cell-output-stderr") then return nil end
      div:walk({ CodeBlock = report })
      return {}
    end,
  }):walk({
    CodeBlock = function(block) -- `output: asis` leaves them unmarked
      local warning = #block.classes == 0 and block.text:match("^[^\n]*:%d+: %w*Warning: ")
      return warning and not typed:find(warning, 1, true) and report(block) or nil
    end,
  })
end

local function without_comment(raw)
  if raw.format == "html" and raw.text:match("^<!%-%-.*%S.*%-%->$") and not raw.text:match("^<!%-%- quarto") then return {} end
end

-- The folders of the author's machine, longest first, each with what is printed in its place.
local function private_folders()
  local run = common.read_json(common.note(common.page() .. ".json", ".runs"))
  local folders = { { quarto.project.directory, "." }, { os.getenv("HOME") or os.getenv("USERPROFILE") or "", "~" } }
  for _, folder in ipairs(run.folders or {}) do
    if folder ~= quarto.project.directory then table.insert(folders, { folder, "…" }) end
  end
  folders = pandoc.List(folders):filter(function(folder) return #folder[1] > 3 end)
  table.sort(folders, function(a, b) return #a[1] > #b[1] end)
  return folders
end

local function scrubber(folders)
  local function scrubbed(text)
    for _, folder in ipairs(folders) do
      if text:find(folder[1], 1, true) then
        local pattern = "([^%w.~/-])" .. folder[1]:gsub("%p", "%%%0") .. "([^%w_-])"
        text = (" " .. text .. " "):gsub(pattern, "%1" .. folder[2] .. "%2"):sub(2, -2)
      end
    end
    return text
  end
  local function scrub(element)
    local text = scrubbed(element.text)
    if text == element.text then return nil end
    element.text = text
    return element
  end
  return {
    Str = scrub, Code = scrub, CodeBlock = scrub, RawBlock = scrub, RawInline = scrub,
    Inlines = function(inlines) -- a folder with a space in its name runs over several words
      local text = pandoc.utils.stringify(inlines)
      return scrubbed(text) ~= text and pandoc.Inlines(scrubbed(text)) or nil
    end,
  }
end

-- A folder such as /usr that the author typed is meant to be read, unless it is the book's own.
local function without_paths(document, typed)
  local folders = private_folders()
  local in_output = scrubber(folders)
  local elsewhere = scrubber(folders:filter(function(folder)
    return not typed:find(folder[1], 1, true) or folder[2] == "." and #pandoc.path.split(folder[1]) > 2
  end))
  return document:walk({ Div = function(div) return common.is(div, "cell-output") and div:walk(in_output) or nil end }):walk(elsewhere)
end

-- Gives each picture that a cell drew the fig-alt of the figure around it, or else refuses it.
local function described(blocks, name, alt)
  return blocks:walk({
    traverse = "topdown",
    Div = function(div)
      local code = div.content[1] and common.is(div.content[1], "cell-code") and div.content[1].text
      local label = div.identifier:match("^fig%-.*") or div.identifier:match("^cell%-(fig%-.*)")
      local own = label or name or code and "The picture of the cell that starts `" .. code:match("[^\n]*") .. "`"
      if not div.classes:includes("hidden") then div.content = described(div.content, own, div.attributes["fig-alt"] or alt) end
      return div, false
    end,
    Image = function(image)
      if not image.src:find("_files/figure%-.*%-output%-") or image.attributes["fig-alt"] then return nil end
      if not alt then
        common.refuse((name or image.src) .. ' has no description. Say what it shows in its cell, as #| fig-alt: "…"')
      end
      image.attributes["fig-alt"] = alt
      return image
    end,
  })
end

local function refuse_other_hosts(block)
  if block.text:find("altair-viz-", 1, true) then
    common.refuse("A chart would load from another host. Start the chapter with %load_ext kdelib.book")
  end
end

-- Of a cell with `include: false` only the code is kept, for the notebook.
local function without_hidden_output(div)
  if not div.classes:includes("hidden") then return nil end
  if div.classes:includes("cell-output") then return {} end
  if not div.classes:includes("cell") then return nil end
  return pandoc.Div(div.content:filter(function(block) return common.is(block, "cell-code") end), { class = "cell hidden" })
end

function outputs.tidy(document)
  local typed = common.read(quarto.doc.input_file) or ""
  document = document:walk({ Div = without_hidden_output, RawBlock = without_comment, RawInline = without_comment })
  document:walk({ RawBlock = refuse_other_hosts })
  document.blocks = described(document.blocks)
  return without_paths(without_warnings(document, typed), typed)
end

-- Builds keep the code that `include: false` and `echo: false` hide, for notebooks must run it.
function outputs.unhide(document)
  local function drop(element)
    if element.classes:includes("hidden") and (element.classes:includes("cell") or element.classes:includes("cell-code")) then return {} end
  end
  return document:walk({ Div = drop, CodeBlock = drop })
end

return outputs
