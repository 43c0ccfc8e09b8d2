function fields = list_uses()
  % Encodes the search path and the functions that Octave has loaded from files.
  [loaded, names, classes] = loaded_functions();
  % An empty slot and a compiled function are described only by class, dims and type.
  bare = cellfun("numfields", loaded) == 3;
  slots = [loaded{bare}];
  % The table has no file for a compiled function or a classdef, so the bridge finds those by name.
  compiled = names(bare)(!strcmp({slots.type}, "<unknown type>"));
  files = cellfun(@file_of, loaded(!bare), "UniformOutput", false);
  fields = {
    encode_field(".path", {path()}), ...
    encode_field(".files", {sprintf("%s\n", files{:})}), ...
    encode_field(".names", [compiled, classes])
  };
end

function [loaded, names, classes] = loaded_functions()
  % Octave has no inmem, so this reads its table of functions.
  entries = struct2cell(__dump_symtab_info__().function_info);
  entries = [entries{:}];
  loaded = [{entries.function_on_path}, {entries.autoload_function}];
  names = [{entries.name}, {entries.name}];
  classes = {entries(!cellfun("isempty", {entries.class_constructors})).name};
  for kind = {"private_functions", "class_constructors", "class_methods"}
    groups = {entries.(kind{1})};
    for i = find(!cellfun("isempty", groups))
      loaded = [loaded, struct2cell(groups{i}).'];
      names(end + 1:numel(loaded)) = {entries(i).name};
    end
  end
end

function file = file_of(description)
  if isfield(description, "user_code")
    file = description.user_code.m_file_name;
  elseif isfield(description, "m_file_name")
    file = description.m_file_name;
  else
    file = "";
  end
end
