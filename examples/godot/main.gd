## A ball bounces and hums under its player's name, which the clip hides. The third bounce crashes the engine.
extends Node2D

const SECONDS_A_BOUNCE := 1.0

var seconds := 0.0
var bounces := 0
var phase := 0.0


func _ready() -> void:
	Crashcam.add_mask($Ball/PlayerName)
	Crashcam.set_tag("level", "garden")


func _process(delta: float) -> void:
	seconds += minf(delta, 0.05)
	var height := absf(sin(PI * seconds / SECONDS_A_BOUNCE))
	$Ball.position = Vector2(90 + 150 * seconds, 320 - 220 * height)
	hum(220 + 220 * height)
	if seconds / SECONDS_A_BOUNCE >= bounces + 1:
		bounce()


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and event.keycode == KEY_F9:
		Crashcam.save("The ball looks wrong", "It does not slow down.")


func hum(hertz: float) -> void:
	var playback: AudioStreamGeneratorPlayback = $Hum.get_stream_playback()
	for i in playback.get_frames_available():
		phase += hertz / $Hum.stream.mix_rate
		playback.push_frame(Vector2.ONE * 0.2 * sin(TAU * phase))


func bounce() -> void:
	bounces += 1
	print("bounce ", bounces)
	if bounces == 3:
		OS.crash("one bounce too many")
