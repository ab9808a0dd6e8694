## Plays the scenario that the command line names, and quits. Whatever is magenta must never reach a clip.
extends Node

const SECRET := Color.MAGENTA
const TIMEOUT_MS := 60000


func _ready() -> void:
	await call(OS.get_cmdline_user_args()[0])
	get_tree().quit()


func block(color: Color, area: Rect2, parent: Node = self) -> ColorRect:
	var control := ColorRect.new()
	control.color = color
	control.position = area.position
	control.size = area.size
	parent.add_child(control)
	return control


func secret(area: Rect2, parent: Node = self) -> ColorRect:
	var control := block(SECRET, area, parent)
	Crashcam.add_mask(control)
	return control


func frames(count: int) -> void:
	for i in count:
		await get_tree().process_frame


## Until this many more pictures have been captured. Those that were on their way already count too.
func captured(count: int, each_frame := func(_n): pass) -> void:
	var goal: int = Crashcam.get_stats().frames_captured + count
	while Crashcam.get_stats().frames_captured < goal:
		each_frame.call(Engine.get_process_frames())
		await frames(1)


func save(title: String) -> void:
	print("clip ", Crashcam.save(title, "", TIMEOUT_MS))


func show_and_save(title: String) -> void:
	await captured(6)
	save(title)


func picture() -> void:
	block(Color8(200, 40, 40), Rect2(0, 0, 160, 90))
	block(Color8(40, 200, 40), Rect2(160, 0, 160, 90))
	block(Color8(40, 40, 200), Rect2(0, 90, 160, 90))
	secret(Rect2(240, 135, 40, 25))
	await show_and_save("as it started")
	get_window().size = Vector2i(700, 500)
	await show_and_save("in a larger window with bars")
	get_window().use_hdr_2d = true
	await show_and_save("with HDR 2D")
	get_window().use_hdr_2d = false
	get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_VIEWPORT
	await show_and_save("as a stretched viewport")


func masks() -> void:
	var jumper := secret(Rect2(0, 0, 20, 20))
	await captured(8, func(n): jumper.position = Vector2(n * 97 % 300, 10))
	var late := func(): jumper.position.x = fmod(jumper.position.x + 130, 300)
	for signal_name in ["frame_pre_draw", "frame_post_draw"]:
		RenderingServer.connect(signal_name, late)
		await captured(6)
		RenderingServer.disconnect(signal_name, late)
	jumper.queue_free()

	var layer := CanvasLayer.new()
	layer.transform = Transform2D(0.3, Vector2(1.5, 1.5), 0, Vector2(40, 10))
	add_child(layer)
	secret(Rect2(10, 10, 30, 10), layer)
	var dialog := Window.new()
	dialog.position = Vector2i(220, 50)
	dialog.size = Vector2i(60, 30)
	add_child(dialog)
	secret(Rect2(10, 5, 30, 20), dialog)
	var container := SubViewportContainer.new()
	var inner := SubViewport.new()
	inner.size = Vector2i(60, 40)
	container.position = Vector2(20, 120)
	container.add_child(inner)
	add_child(container)
	secret(Rect2(10, 10, 30, 20), inner)
	var shown_again := block(Color.GREEN, Rect2(250, 130, 40, 40))
	Crashcam.add_mask(shown_again)
	await captured(6)
	Crashcam.remove_mask(shown_again)
	await show_and_save("nested")

	var crowd := Node.new()
	add_child(crowd)
	for i in 80:
		secret(Rect2(i * 4, 100, 3, 3), crowd)
	await show_and_save("a crowd")
	crowd.free()

	var texture := SubViewport.new()
	texture.size = Vector2i(30, 30)
	add_child(texture)
	secret(Rect2(0, 0, 30, 30), texture)
	var sprite := Sprite2D.new()
	sprite.texture = texture.get_texture()
	sprite.position = Vector2(160, 90)
	add_child(sprite)
	await show_and_save("on a texture")


func interpolated() -> void:
	var mover := Node2D.new()
	add_child(mover)
	secret(Rect2(0, 0, 20, 20), mover)
	get_tree().physics_frame.connect(func(): mover.position.x = fmod(mover.position.x + 70, 280))
	await captured(20)
	save("interpolated")


func pause_and_discard() -> void:
	await captured(2)
	Crashcam.set_paused(true)
	var private := block(SECRET, Rect2(0, 0, 320, 180))
	await frames(12)
	private.hide()
	Crashcam.set_paused(false)
	await show_and_save("paused")
	private.show()
	await captured(4)
	private.hide()
	Crashcam.discard()
	await show_and_save("discarded")


func play_tone(hertz: float) -> void:
	var tone := AudioStreamWAV.new()
	var data := PackedByteArray()
	for i in 8000:
		data.append(int(64 * sin(TAU * hertz * i / 8000)))
	tone.data = data
	tone.mix_rate = 8000
	tone.loop_mode = AudioStreamWAV.LOOP_FORWARD
	tone.loop_end = 8000
	var player := AudioStreamPlayer.new()
	player.stream = tone
	add_child(player)
	player.play()
	await captured(25)
	print("peak ", AudioServer.get_bus_peak_volume_left_db(0, 0))
	save(str(int(hertz)))
	player.free()
	await captured(6)


func sound() -> void:
	await play_tone(440)
	AudioServer.set_bus_layout(AudioBusLayout.new())
	Crashcam.discard()
	await play_tone(880)


func context() -> void:
	await captured(2)
	var file := FileAccess.open("user://save.txt", FileAccess.WRITE)
	file.store_string("a saved game")
	file.close()
	Crashcam.attach_file("user://save.txt")
	Crashcam.set_tag("level", "höhle")
	Crashcam.set_tag("gone", "soon")
	Crashcam.remove_tag("gone")
	Crashcam.set_tag("k".repeat(40), "too long a key")
	Crashcam.mark("loot", "opened 箱")
	Engine.get_singleton("Crashcam").call("mark", &"long", "é".repeat(1000))
	Crashcam.add_mask(null)
	print("one\ntwo")
	printerr("three")
	push_warning("four")
	push_error("five")
	var thread := Thread.new()
	thread.start(func(): print("six"))
	thread.wait_to_finish()
	print("id ", Crashcam.get_id())
	print("clip ", Crashcam.save("Stuck in a wall", "I jumped.\nTwice.", TIMEOUT_MS))
	Engine.get_singleton("Crashcam").call("save")


func fail(nothing) -> void:
	nothing.health += 1  # fails


func go_wrong() -> void:
	fail(null)  # calls


func errors() -> void:
	await captured(2)
	for i in 3:
		go_wrong()
		push_error("out of arrows")  # pushes
		fail(null)
		await frames(1)


func key(code: Key) -> void:
	for pressed in [true, false]:
		var event := InputEventKey.new()
		event.keycode = code
		event.pressed = pressed
		await send(event)


func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	await frames(2)


func seconds(count: float) -> void:
	var end := Time.get_ticks_msec() + count * 1000
	while Time.get_ticks_msec() < end:
		await frames(1)


func input() -> void:
	var jump := InputEventKey.new()
	jump.keycode = KEY_J
	InputMap.add_action("jump")
	InputMap.action_add_event("jump", jump)
	get_window().size = Vector2i(640, 560)
	await captured(4)
	for code in [KEY_W, KEY_J, KEY_ESCAPE, KEY_F3]:
		await key(code)
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_RIGHT
	click.pressed = true
	click.position = Vector2(160, 370)
	await send(click)
	# A letter is named only when nothing was typed for 2 s on either side of it.
	await seconds(2.5)
	var dialog := Window.new()
	var field := LineEdit.new()
	dialog.add_child(field)
	add_child(dialog)
	field.grab_focus()
	for code in [KEY_J, KEY_A, KEY_D]:
		await key(code)
	await seconds(2.5)
	save("input")


func idle() -> void:
	await captured(2)
	RenderingServer.render_loop_enabled = false
	await seconds(0.5)
	print("reports ", Crashcam.get_stats().reports)
	await seconds(4)
	print("reports ", Crashcam.get_stats().reports)


func crash_at_once() -> void:
	OS.crash("on purpose")


func consent() -> void:
	await show_and_save("held")
	print("asking now")
	OS.read_string_from_stdin()
	Crashcam.set_upload_allowed(true)
	await show_and_save("allowed")
	OS.read_string_from_stdin()


func state() -> void:
	Crashcam.mark("any", "call is harmless")
	secret(Rect2(0, 0, 10, 10))
	await frames(3)
	print("recording ", Crashcam.is_recording())
