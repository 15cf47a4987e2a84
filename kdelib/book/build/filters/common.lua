-- What several filters need.

local common = {}

-- Whether an element has the class `name`, or an identifier that starts with `name-`.
function common.is(element, name)
  if not (element and element.attr) then return false end
  return element.classes:includes(name) or element.identifier:sub(1, #name + 1) == name .. "-"
end

-- Whether a block is or contains an element of this kind, for which `test`, if given, is true.
function common.holds(block, kind, test)
  local found = false
  pandoc.Blocks({ block }):walk({ [kind] = function(element) found = found or not test or test(element) end })
  return found and true
end

-- Whether Quarto appended this block to the page, such as its navigation or its source.
function common.is_quartos(block)
  return common.is(block, "quarto") and common.is(block, "hidden")
    or common.is(block, "quarto-embedded-source-code") or common.is(block, "quarto-auto-generated-content")
end

-- The kind of a callout, such as "note", and its title if it has one.
function common.callout(div)
  for _, class in ipairs(div.classes) do
    local kind, first = class:match("^callout%-(%a+)$") or class == "callout" and "note", div.content[1]
    if kind then
      local title = div.attributes.title and pandoc.utils.blocks_to_inlines(pandoc.read(div.attributes.title).blocks)
      return kind, title or first and first.t == "Header" and first.content or nil
    end
  end
end

-- A footnote, where there is no foot to put it at.
function common.in_brackets(note)
  return pandoc.Inlines(" (") .. pandoc.utils.blocks_to_inlines(note.content) .. { pandoc.Str(")") }
end

-- A file's contents, or nil if there is no such file.
function common.read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read("a")
end

function common.read_json(path)
  return pandoc.json.decode(common.read(path) or "{}", false)
end

function common.write(path, text)
  pandoc.system.make_directory(pandoc.path.directory(path), true)
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
end

-- The page that Quarto is rendering, as _quarto.yml lists it.
function common.page()
  return (pandoc.path.make_relative(quarto.doc.input_file, quarto.project.directory):gsub("\\", "/"))
end

-- The names of the book's pages, without folder or ending.
function common.page_names()
  local names = {}
  for name in io.lines(quarto.utils.resolve_path("pages.txt")) do names[name] = true end
  return names
end

-- Where a build leaves a note for its later stages. published.py knows this place too.
function common.note(name, folder)
  folder = folder or pandoc.path.filename(quarto.project.output_directory or "_book")
  return pandoc.path.join({ quarto.project.directory, ".quarto", "kdelib", folder, name })
end

-- The path from the book's folder to the target of a link or picture; nil if that is no file.
function common.from_root(target, page)
  if target:match("^%a[%w+.-]*:") or target:match("^#") or target:match("^//") then return nil end
  local parts = {}
  for part in (target:match("^/") and target or pandoc.path.directory(page) .. "/" .. target):gmatch("[^/\\]+") do
    if part == ".." and #parts > 0 and parts[#parts] ~= ".." then
      table.remove(parts)
    elseif part ~= "." then
      table.insert(parts, part)
    end
  end
  return table.concat(parts, "/")
end

function common.unquoted(address)
  return (address:gsub("%%(%x%x)", function(code) return string.char(tonumber(code, 16)) end))
end

function common.refuse(message)
  io.stderr:write("ERROR: " .. message .. "\n\n")
  os.exit(1)
end

return common
