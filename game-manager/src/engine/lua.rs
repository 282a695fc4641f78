//! Runs the Lua files in which games, maps and AIs describe themselves. They are strangers' code, so they reach
//! nothing but their own archives, and have a budget.

use super::packed::Packed;
use mlua::chunk::ChunkMode;
use mlua::{Error, Function, Lua, LuaOptions, LuaSerdeExt, MultiValue, StdLib, Table, Value, VmState};
use serde::de::DeserializeOwned;
use spec::input::one_line;
use spec::{Result, error};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Calls and turns of loops.
const MOST_STEPS: u32 = 10_000_000;
const MEMORY_BYTES: usize = 128 << 20;

/// What a file can see.
#[derive(Default)]
pub struct Surroundings {
    /// Of two files with one path, the earlier archive's counts.
    pub archives: Vec<Packed>,
    pub mod_options: BTreeMap<String, String>,
}

/// The values that a file returned, without functions and `false`, and with keys in lower case.
pub struct Returned(Lua, MultiValue);

impl Returned {
    pub fn get<T: DeserializeOwned>(&self, index: usize) -> Result<T> {
        self.0.from_value(self.1.get(index).cloned().unwrap_or(Value::Nil)).map_err(explain)
    }
}

impl Surroundings {
    /// Runs these files of the archives in turn. All but the last may be absent.
    pub fn run(self, files: &[&str]) -> Result<Returned> {
        self.enter(|lua, entries| entries.get::<Function>("files")?.call(lua.to_value(files)?))
    }

    pub fn run_source(self, source: &[u8]) -> Result<Returned> {
        self.enter(|lua, entries| entries.get::<Function>("chunk")?.call(compile(lua, "source", source)?))
    }

    fn enter(self, begin: impl FnOnce(&Lua, Table) -> mlua::Result<MultiValue>) -> Result<Returned> {
        let run = || {
            let lua = Lua::new_with(StdLib::TABLE | StdLib::STRING | StdLib::MATH, LuaOptions::default())?;
            let entries =
                lua.load(include_str!("surroundings.lua")).set_name("=surroundings").call(self.calls(&lua)?)?;
            lua.set_memory_limit(MEMORY_BYTES)?;
            let steps = Cell::new(0);
            lua.set_interrupt(move |_| match steps.replace(steps.get() + 1) {
                ..MOST_STEPS => Ok(VmState::Continue),
                _ => Err(Error::runtime(format!("it does not end within {MOST_STEPS} steps"))),
            });
            let values = begin(&lua, entries)?;
            Ok(Returned(lua, values))
        };
        run().map_err(explain)
    }

    fn calls(self, lua: &Lua) -> mlua::Result<Table> {
        let (archives, calls) = (Rc::new(RefCell::new(self.archives)), lua.create_table()?);
        let [finder, lister, reader] = std::array::from_fn(|_| Rc::clone(&archives));
        let exists = move |_: &Lua, file: String| Ok(finder.borrow().iter().any(|it| it.find(&file).is_some()));
        let list =
            move |_: &Lua, folder: String| Ok(Vec::from_iter(lister.borrow().iter().flat_map(|it| it.list(&folder))));
        let load = move |lua: &Lua, file: String| {
            let source = reader.borrow_mut().iter_mut().find_map(|archive| archive.read(&file));
            compile(lua, &file, &source.ok_or_else(|| Error::runtime(format!("there is no file {file}")))?)
        };
        calls.set("exists", lua.create_function(exists)?)?;
        calls.set("list", lua.create_function(list)?)?;
        calls.set("load", lua.create_function(load)?)?;
        calls.set("options", self.mod_options)?;
        Ok(calls)
    }
}

fn compile(lua: &Lua, name: &str, source: &[u8]) -> mlua::Result<Function> {
    let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    lua.load(source).set_name(format!("={name}")).set_mode(ChunkMode::Text).into_function()
}

fn explain(error: Error) -> spec::Error {
    match error {
        Error::CallbackError { cause, .. } => explain((*cause).clone()),
        _ => error!(NotInstalled, "{}", one_line(error.to_string().lines().next().unwrap_or_default(), 200)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn value(source: &str) -> Result<Value> {
        Surroundings::default().run_source(source.as_bytes())?.get(0)
    }

    #[test]
    fn what_a_file_computes_is_read() {
        let source = "\u{feff}-- name = 'no'\r\nlocal info = { Name = 'Zero' .. '-K', off = false, f = tostring }\r\n\
                      for n = 1, 2 do info['Part' .. n] = { n } end return info";
        assert_eq!(value(source), Ok(json!({"name": "Zero-K", "part1": [1], "part2": [2]})));
    }

    #[test]
    fn a_file_sees_its_archives_and_options() {
        let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        for (root, file, source) in [
            (&first, "Parts/B.lua", "return 'mine' .. given"),
            (&second, "parts/b.lua", "return 'hidden'"),
            (&second, "parts/a.lua", "return Spring.GetModOptions().size"),
            (&second, "parts/a.txt", "not Lua"),
        ] {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, source).unwrap();
        }
        let source = "given = '!' local all = { tostring(VFS.FileExists('parts/../parts/a.lua')) }\n\
                      for _, file in ipairs(VFS.DirList('parts/', '*.lua')) do all[#all + 1] = VFS.Include(file) end\n\
                      return all";
        let archives = [&first, &second].map(|root| Packed::Folder(root.path().into())).into();
        let surroundings = Surroundings { archives, mod_options: [("size".into(), "3".into())].into() };
        assert_eq!(surroundings.run_source(source.as_bytes()).unwrap().get(0), Ok(json!(["false", "3", "mine!"])));
    }

    #[test]
    fn a_hostile_file_is_stopped_with_the_cause() {
        for (source, cause) in [
            ("while true do pcall(function() while true do end end) end", "does not end"),
            ("local s = 'x' while true do s = s .. s end", "memory"),
            ("local t = {} t.t = t return t", "nested"),
            ("return io.open('/etc/passwd')", "nil"),
            ("return require('./x')", "nil"),
            ("return VFS.Include('/etc/passwd')", "no file"),
            ("return {", "source:1"),
        ] {
            let why = value(source).unwrap_err().message;
            assert!(why.contains(cause), "{source}: {why}");
        }
    }
}
