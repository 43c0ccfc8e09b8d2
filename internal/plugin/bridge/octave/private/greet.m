function fields = greet()
  % An Octave that has been moved, or was not activated, runs without the functions that come as files.
  fields = {};
  if !exist("fileparts")
    fields = {encode_field(".error", {"it cannot find its own functions, so OCTAVE_HOME may be wrong or unset"})};
  end
end
