function [script, fields] = load_script(request)
  % Parses the function and evaluates its defaults. The fields describe this installation of Octave.
  fields = describe_installation();
  script.folder = request.folder;
  script.arguments = request.arguments;
  script.defaults = cell(size(request.defaults));
  % Octave looks in the current folder first, so the driver must not stay where files would stand in for its calls.
  % Elsewhere it stays, since each move takes milliseconds.
  script.resting_folder = script.folder;
  if shadows_octave(script.folder)
    script.resting_folder = pwd();
  end
  % A default that is drawn at random must be the same in every process.
  seed_generators(0);
  move_to(script.folder);
  unwind_protect
    builtin("nargin", request.function);
    script.function = builtin("str2func", request.function);
    for i = 1:builtin("numel", request.defaults)
      script.defaults{i} = evaluate(script.arguments{i}, request.defaults{i});
    end
  unwind_protect_cleanup
    move_to(script.resting_folder);
  end_unwind_protect
end

function found = shadows_octave(folder)
  % Whether a function or a class in the folder is named like one of Octave's.
  found = false;
  for entry = readdir(folder).'
    [~, name, extension] = fileparts(entry{1});
    if strncmp(name, "@", 1)
      found = found || is_defined(name(2:end));
    elseif any(strcmp(extension, {".m", ".mex", ".oct"}))
      found = found || is_defined(name);
    end
  end
end

function defined = is_defined(name)
  defined = exist(name, "builtin") || exist(name, "file");
end

function value = evaluate(varargin)
  % The arguments are a parameter's name and its default. They have no names that the default could meet.
  try
    value = builtin("eval", varargin{2});
  catch problem
    error("unshuffle:plain", "the default of %s, %s, has no value: %s", varargin{:}, problem.message);
  end
end

function fields = describe_installation()
  packages = {};
  for entry = pkg("list")
    package = entry{1};
    packages = [packages, {package.name, package.version, package.dir}];
    packages = [packages, {package.name, package.version, package.archprefix}];
  end
  fields = {
    encode_field("version", OCTAVE_VERSION()), ...
    encode_field("installation", __pathorig__()), ...
    encode_field("packages", packages)
  };
end
