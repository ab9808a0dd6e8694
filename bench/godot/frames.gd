## Plays a 720p scene at 60 fps: unrecorded, recorded, and with get_image on each frame, in turns.
## Prints what the last two add to a frame. With BENCH_MASK set it masks a moving label, and adds that text to the rows.
extends SceneTree

enum { PLAIN, RECORDED, GET_IMAGE }
const ROUNDS := 7
const FRAMES := 30
const SETTLING_FRAMES := 6
const FRAME_USEC := 16667

var ball := ColorRect.new()
var due := 0


func _initialize() -> void:
	ball.size = Vector2(200, 200)
	root.add_child(ball)
	var label := Label.new()
	label.text = "masked"
	ball.add_child(label)
	if OS.has_environment("BENCH_MASK"):
		Crashcam.add_mask(label)
	var added := {RECORDED: [], GET_IMAGE: []}
	await play(RECORDED)
	for i in ROUNDS:
		var plain := await play(PLAIN)
		for way in added:
			added[way].append(await play(way) - plain)
	for clock in 2:
		var ours := median(added[RECORDED], clock)
		var peer := median(added[GET_IMAGE], clock)
		var what := "Godot, %s%s: %s added to a frame" % [
			RenderingServer.get_current_rendering_method(), OS.get_environment("BENCH_MASK"),
			["time", "main thread's CPU time"][clock]]
		print(JSON.stringify({"row": what, "peer_name": "`get_image` on each frame", "unit": "ms",
			"ours": {"median": ours}, "peer": {"median": peer}, "ratio": ours / peer}))
	quit()


func median(rounds: Array, clock: int) -> float:
	var values := rounds.map(func(costs): return costs[clock])
	values.sort()
	return values[ROUNDS >> 1]


func thread_ms() -> float:
	return FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().get_slice(" ", 0).to_int() / 1e6


## The mean cost of a frame in ms, by the clock and in CPU time. It paces itself, so as to leave the sleep out.
func play(way: int) -> Vector2:
	Crashcam.set_paused(way != RECORDED)
	var busy_usec := 0
	var cpu_ms := 0.0
	for frame in range(-SETTLING_FRAMES, FRAMES):
		due = maxi(due + FRAME_USEC, Time.get_ticks_usec() + 1)
		OS.delay_usec(maxi(due - Time.get_ticks_usec(), 1))
		if frame == 0:
			busy_usec = 0
			cpu_ms = thread_ms()
		var start := Time.get_ticks_usec()
		ball.position.x = Engine.get_process_frames() * 7 % 1000
		if way == GET_IMAGE:
			await RenderingServer.frame_post_draw
			root.get_texture().get_image()
		await process_frame
		busy_usec += Time.get_ticks_usec() - start
	OS.delay_usec(1)
	return Vector2(busy_usec / 1e3, thread_ms() - cpu_ms) / FRAMES
