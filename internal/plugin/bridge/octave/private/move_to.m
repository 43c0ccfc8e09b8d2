function move_to(folder)
  % Changes folder. The one that it leaves may have files named like these built-in functions.
  if !builtin("strcmp", builtin("pwd"), folder)
    builtin("cd", folder);
    % Otherwise names would keep the meaning that they had in the other folder.
    builtin("rehash");
  end
end
