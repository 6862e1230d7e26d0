use chuhe::{Engine, Net};
use jni::objects::{JByteArray, JString};

use crate::boundary::{Handle, Result, native};
use crate::game::locked;

pub fn new_engine(sibling_of: Handle) -> Result<Engine> {
    Ok(sibling_of.find().map_or_else(Engine::new, Engine::sibling)?)
}

native! {
    fn version(env) -> JString<'local> {
        Ok(env.new_string(chuhe::VERSION)?)
    }

    fn builtInNet(_) -> Handle {
        Ok(Handle::new(Net::built_in()?))
    }

    fn netFromBytes(env, bytes: JByteArray<'local>) -> Handle {
        Ok(Handle::new(Net::from_bytes(&env.convert_byte_array(bytes)?)?))
    }

    fn netFromFile(env, path: JString<'local>) -> Handle {
        Ok(Handle::new(Net::from_file(path.try_to_string(env)?)?))
    }

    fn newEngine(_, sibling_of: Handle) -> Handle {
        new_engine(sibling_of).map(Handle::new)
    }

    fn setOption(env, engine: Handle, name: JString<'local>, value: JString<'local>) -> () {
        Ok(engine.get::<Engine>()?.set_option(&name.try_to_string(env)?, &value.try_to_string(env)?)?)
    }

    fn setNet(_, engine: Handle, net: Handle) -> () {
        Ok(engine.get::<Engine>()?.set_net(net.get::<Net>()?.clone())?)
    }

    fn forget(_, engine: Handle) -> () {
        Ok(engine.get::<Engine>()?.new_game()?)
    }

    fn releaseMemory(_, engine: Handle) -> () {
        Ok(engine.get::<Engine>()?.release_memory()?)
    }

    fn backend(env, engine: Handle) -> JString<'local> {
        Ok(env.new_string(engine.get::<Engine>()?.backend()?)?)
    }

    fn evaluate(_, engine: Handle, game: Handle) -> i32 {
        let position = locked(&game)?.position().clone();
        Ok(engine.get::<Engine>()?.evaluate(&position)?)
    }

    fn stop(_, engine: Handle) -> () {
        engine.get().map(Engine::stop)
    }

    fn ponderHit(_, engine: Handle) -> () {
        engine.get().map(Engine::ponder_hit)
    }

    fn closeEngine(_, engine: Handle) -> () {
        engine.get().map(Engine::close)
    }
}
