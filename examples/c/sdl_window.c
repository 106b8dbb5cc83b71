// Shows a world in a window that the host makes, from a loop that the host owns. Escape closes it.
#include <kiln/kiln.h>

#include <SDL.h>
#include <stdio.h>
#include <stdlib.h>

static void check(kiln_status status) {
    if (status != KILN_OK) {
        fprintf(stderr, "%s\n", kiln_error());
        exit(EXIT_FAILURE);
    }
}

static bool user_quits(void) {
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
            return true;
    return false;
}

static void look_around(SDL_Window *host) {
    kiln_engine *engine;
    kiln_world *world;
    kiln_window *window;
    check(kiln_engine_create(NULL, &engine));
    check(kiln_world_open(engine, NULL, &world));
    check(kiln_window_open(engine, &(kiln_window_desc){.sdl_window = host}, &window));

    kiln_camera camera = kiln_camera_get(engine);
    kiln_world_spawn_point(world, &camera.position, &camera.yaw);
    camera.position.y += 1.7;
    long frames = 0;
    do {
        camera.yaw += 0.2 * kiln_window_poll(window).seconds;
        check(kiln_camera_set(engine, &camera));
        check(kiln_window_present(window, NULL));
        frames++;
    } while (!user_quits());
    printf("Frames shown: %ld\n", frames);

    kiln_window_close(window);
    kiln_engine_destroy(engine);
}

int main(void) {
    SDL_Window *host = NULL;
    if (SDL_Init(SDL_INIT_VIDEO) == 0)
        host = SDL_CreateWindow("Kiln in my window", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 960, 540,
                                SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE);
    if (!host) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return EXIT_FAILURE;
    }
    look_around(host);
    SDL_DestroyWindow(host);
    SDL_Quit();
    return EXIT_SUCCESS;
}
